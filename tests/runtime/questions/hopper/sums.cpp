// How wgmma rounds its sums.
#include <algorithm>
#include <cmath>

#include "tests/runtime/questions/hopper/products.hpp"

namespace questions::sums {

// A is 64 × k, B is n × k and C is 64 × n, all row by row.
struct Matrices {
  explicit Matrices(const Form& form)
      : a(rows * form.depth), b(form.columns * form.depth), c(rows * form.columns) {}

  Elements a, b, c;
};

// A variant with transposed operands, or with A in registers, finds the same values in other
// places.
Elements multiply(const Form& form, const Matrices& matrices, bool accumulates = true) {
  const Bytes a = packed(matrices.a, form.a.bytes);
  Bytes image(image_bytes);
  const auto place = [&](const Bytes& factor, int start) {
    for (size_t at = 0; at < factor.size(); at += 16)
      std::memcpy(&image[start + at / bytes_of_k * 16 + at % bytes_of_k / 16 * leading],
                  &factor[at], 16);
  };
  place(a, 0);
  place(packed(matrices.b, form.b.bytes), start_of_b);

  const auto in_matrix = [&](int index) {
    const int thread = index / (form.columns / 2);
    const int own = index % (form.columns / 2);
    const int row = thread / 32 * 16 + thread % 32 / 4 + own / 2 % 2 * 8;
    return row * form.columns + own / 4 * 8 + thread % 4 * 2 + own % 2;
  };
  Elements sums(matrices.c.size());
  for (int i = 0; i < std::ssize(sums); ++i) sums[i] = matrices.c[in_matrix(i)];
  const Product product{upload(image), describe(0, 16), describe(start_of_b, 16),
                        upload(a),     nullptr,         accumulates};
  sums = unpacked(form.run(product, packed(sums, form.sum.bytes)), form.sum.bytes);
  Elements d(sums.size());
  for (int i = 0; i < std::ssize(sums); ++i) d[in_matrix(i)] = sums[i];
  return d;
}

enum class Spread { narrow, wide, sparse, tiny, huge, zeros, edges };
constexpr const char* spreads[] = {"narrow", "wide", "sparse", "tiny", "huge", "zeros", "edges"};

// `reach` is the exponent of the largest values that the spread may ask for.
std::uint64_t draw(const Format& format, Spread spread, int reach, Random& source) {
  if (format.is_integer())  // sums near both limits
    return format.bytes == 1 ? source() : format.sign() + source() % (1 << 17) - (1 << 16);
  const std::uint64_t zero = format.sign() * (source() % 2);
  switch (spread) {
    case Spread::narrow:
      return format.random(source, -1, 1);
    case Spread::wide:
      return format.random(source, -14, 6);
    case Spread::sparse:
      return source() % 3 == 0 ? format.random(source, -10, 6) : zero;
    case Spread::tiny:
      return format.random(source, -reach - 6, -reach + 2);
    case Spread::huge:
      return format.random(source, reach - 4, reach);
    case Spread::zeros:
      return source() % 16 == 0 ? format.random(source, -1, 1) : zero;
    case Spread::edges:
      break;
  }
  return source() % 8 == 0 ? format.edges()[source() % 16] : format.random(source, -2, 2);
}

std::uint64_t random_product(const Form& form, Spread spread, bool accumulates) {
  Random source(2 * int(spread) + int{accumulates});
  const int reach = std::min(form.a.bias(), (form.sum.bias() + 1) / 2);
  Matrices matrices(form);
  for (std::uint64_t& bits : matrices.a) bits = draw(form.a, spread, reach, source);
  for (std::uint64_t& bits : matrices.b) bits = draw(form.b, spread, reach, source);
  for (std::uint64_t& bits : matrices.c) bits = draw(form.sum, spread, 2 * reach, source);
  const std::string name =
      form.name + "." + spreads[int(spread)] + (accumulates ? "" : "_replacing");
  dump(name + ".a", packed(matrices.a, form.a.bytes));
  dump(name + ".b", packed(matrices.b, form.b.bytes));
  if (accumulates) dump(name + ".c", packed(matrices.c, form.sum.bytes));
  return checksum(name + ".d", packed(multiply(form, matrices, accumulates), form.sum.bytes));
}

// One checksum for each spread.
QUESTION(random) {
  for (const ProductForm& each : product_forms()) {
    const Form form(each);
    if (form.columns > rows) continue;
    for (const bool accumulates : {true, false}) {
      if (!accumulates && !form.is_plain) continue;
      Elements checksums;
      for (size_t spread = 0; spread < (form.sum.is_integer() ? 1 : std::size(spreads)); ++spread)
        checksums.push_back(random_product(form, Spread(spread), accumulates));
      answer_bits(form.name + (accumulates ? "" : ".replacing"), checksums);
    }
  }
  return cudaDeviceSynchronize();
}

// One sum: where it starts, and its products in the order of k.
struct Terms {
  double start;
  std::vector<double> products;
};

// Shows the bits of `count` sums. They lie on the diagonal, so each has its own row of A and of B.
void probe(const Form& form, const char* name, int count,
           const std::function<Terms(int)>& terms_of) {
  Matrices matrices(form);
  for (int i = 0; i < count; ++i) {
    const Terms terms = terms_of(i);
    matrices.c[i * form.columns + i] = form.sum.encode(terms.start);
    for (int k = 0; const double product : terms.products) {
      const double factor = product == 0 ? 0 : std::ldexp(1, std::ilogb(product) / 2);
      matrices.a[i * form.depth + k] = form.a.encode(product == 0 ? 0 : product / factor);
      matrices.b[i * form.depth + k++] = form.b.encode(factor);
    }
  }
  const Elements d = multiply(form, matrices);
  Elements diagonal;
  for (int i = 0; i < count; ++i) diagonal.push_back(d[i * form.columns + i]);
  answer_bits(form.name + "." + name, diagonal);
}

// A term that is 2^i times smaller than the largest one shows how many bits survive the alignment,
// and which way the rest are rounded. Its place shows how many products are added at once.
QUESTION(probes) {
  constexpr double big = 1 << 14;
  constexpr int shifts = 29;
  const auto small = [](int i) { return std::ldexp(big, -i); };
  for (const ProductForm& each : product_forms()) {
    const Form form(each);
    if (!form.is_plain || form.sum.is_integer() || std::string_view(each.a) != each.b) continue;
    probe(form, "cancelled", shifts, [&](int i) { return Terms{0, {big, -big, 1.5 * small(i)}}; });
    probe(form, "negative", shifts, [&](int i) { return Terms{0, {big, -big, -1.5 * small(i)}}; });
    probe(form, "added", shifts, [&](int i) { return Terms{0, {big, 1.5 * small(i)}}; });
    probe(form, "subtracted", shifts, [&](int i) { return Terms{0, {big, -1.5 * small(i)}}; });
    probe(form, "carried", shifts, [&](int i) { return Terms{0, {big, big, 1.5 * small(i)}}; });
    probe(form, "small_start", shifts, [&](int i) { return Terms{1.5 * small(i), {big, -big}}; });
    probe(form, "big_start", shifts, [&](int i) { return Terms{big, {-big, 1.5 * small(i)}}; });
    probe(form, "start_alone", form.sum.fraction_bits + 1,
          [&](int i) { return Terms{big + small(i), {}}; });
    probe(form, "place", form.depth - 2, [&](int i) {
      Terms terms{0, {big, -big}};
      terms.products.resize(i + 2);
      terms.products.push_back(small(shifts - 1));
      return terms;
    });
  }
  return cudaDeviceSynchronize();
}

}  // namespace questions::sums
