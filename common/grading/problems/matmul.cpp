#include "common/grading/problems/matmul.hpp"

#include "common/grading/problems/matmul_diagnosis.hpp"

namespace grading::matmul {
namespace {

double products_of(const Shape& shape) {
  return static_cast<double>(shape.sides[0] * shape.sides[1] * shape.sides[2]);
}

// Each row is positive in its first half, and has the given sign in its second.
Values<float> with_signs(Values<float> values, std::size_t k, float second_sign) {
  values.ordinary = [=, make = values.ordinary](Random& random, std::size_t count) {
    std::vector<float> all = make(random, count);
    for (std::size_t i = 0; i < count; ++i)
      all[i] = std::copysign(all[i], i % k < k / 2 ? 1 : second_sign);
    return all;
  };
  return values;
}

void check(Case& c, Function matmul, Function library, double share) {
  const std::size_t m = c["m"];
  const std::size_t n = c["n"];
  const std::size_t k = c["k"];
  // Every sum fits in a half, and many are too large for a half to hold exactly.
  const Values<float> whole_numbers = matrix_factor(c, k, 60'000, 60, 0);
  // A small result shows whether a large partial sum was rounded.
  const auto factor = [&](float second_sign) {
    return c["cancels"] == 1 ? with_signs(whole_numbers, k, second_sign) : whole_numbers;
  };
  const auto a = c.input<__half, float>("a", m * k, factor(1));
  const auto b = c.input<__half, float>("b", n * k, factor(-1));
  const auto out = c.output<__half>("c", m * n);
  const auto call = [=, &c](auto function, cudaStream_t stream) {
    function(a, b, out, c.integer("m"), c.integer("n"), c.integer("k"), stream);
  };
  c.needs({2 * static_cast<double>(a.size + b.size + out.size), products_of(c.shape()) / 16});
  c.rate(2e-9 * products_of(c.shape()), "GFLOP/s");
  c.works_on(std::min(a.size, b.size) / 2);
  c.race("cuBLAS", [=, &c] { call(library, c.trial().stream()); }, share);
  c.call([&](cudaStream_t stream) { call(matmul, stream); });

  const Product product{m, n, k, {a.period, k, 1}, {b.period, k, 1}};
  const auto right = [&](std::size_t i) {
    const auto [value, tolerance] = product.sum({i / n, i % n}).expected<float>(0x1p-8);
    return Expected(value, tolerance + half_rounding(value));
  };
  c.expect(out, right, std::bind_front(diagnose_product, product));
}

constexpr std::size_t most_rows = 1 << 20;
constexpr std::size_t longest = 1 << 15;

Parameter side(const char* name, std::vector<std::size_t> typical, std::vector<std::size_t> edges) {
  return {.name = name,
          .most = longest,
          .typical = std::move(typical),
          .edges = std::move(edges),
          .multiple = 8};
}

bool fits(const Shape& shape) {
  return shape.sides[0] * std::max(shape.sides[1], shape.sides[2]) <= 1 << 30;
}

// Tiles are seldom smaller than this, however small the matrices.
double cost(const Shape& shape) {
  return static_cast<double>((shape.sides[0] + 32) * (shape.sides[1] + 32) * (shape.sides[2] + 16));
}

}  // namespace

// One whole tile comes first: a mistake with fragments is plainest there.
Problem matmul_problem(Function matmul, Function library, double share) {
  return {
      .parameters = {{"m", 0, most_rows, {19}, {16}},
                     side("n", {24}, {16}),
                     side("k", {40}, {16, 64}),
                     flag("cancels", "products that are first positive, and then negative")},
      .check = [=](Case& c) { check(c, matmul, library, share); },
      .fits = fits,
      .patterns = {Pattern::fractions, Pattern::zeros, Pattern::constant, Pattern::positive},
      .is_capturable = true,
      .cost = cost,
      .small = {{{32, 48, 128}},
                {{1, 8, 8}},
                {{17, 8, 24}},
                {{7, 40, 72}},
                {{129, 8, 16}},
                {{9, 136, 16}},
                {{70, 72, 40}},
                {{16, 16, 264}},
                {{0, 8, 8}},
                {{5, 0, 8}},
                {{5, 8, 0}}},
      // Blocks may take their tiles in groups of rows or of columns, and the last group is short.
      .large = {{{259, 264, 72}},
                {{1161, 136, 8}},
                {{130, 1160, 8}},
                {{17, 16, 1032}},
                {{3, 8, 1544, 1}}},
      .on_gpu = {{{1041, 2056, 72}}, {{24, 40, longest}}, {{4100, 264, 136}}},
      .varied = {{{20, 16, 200}}},
      .limits = {{{most_rows, 8, 8}},
                 {{1, longest, longest}},
                 {{longest, longest, 8}},
                 {{longest, 8, longest}},
                 {{most_rows, 1024, 8}}},
      .ordinary = {{{128, 128, 64}}},
      .timed = {{{4096, 4096, 4096}}},
      .rival_speeds = {{"cuBLAS", {780'000}}},
      .shown = {{16, 16, 16}}};
}

}  // namespace grading::matmul
