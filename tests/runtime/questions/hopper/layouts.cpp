// Where wgmma finds its operands. All of shared memory holds small whole numbers, so every sum is
// exact.
#include "tests/runtime/questions/hopper/products.hpp"

namespace questions::layouts {

Bytes small_numbers(const Format& format, int count) {
  Elements choices;
  for (int value = -4; value < 4; ++value) choices.push_back(format.encode(value));
  Elements elements = unpacked(random_bytes(count / format.bytes, count), 1);
  for (std::uint64_t& element : elements) element = choices[element % choices.size()];
  return packed(elements, format.bytes);
}

Product exact_product(const Form& form) {
  Bytes image = small_numbers(form.a, start_of_b);
  const Bytes right = small_numbers(form.b, image_bytes - start_of_b);
  image.insert(image.end(), right.begin(), right.end());
  return {upload(image), 0, 0, upload(small_numbers(form.a, fragment_bytes)), nullptr, true};
}

// One checksum for each swizzle. The bits of `extra` are added to both descriptors.
void answer_swizzles(const Form& form, const std::string& name, Product product,
                     std::uint64_t extra = 0) {
  const Bytes sums = small_numbers(form.sum, rows * form.columns * form.sum.bytes);
  Elements checksums;
  for (const int swizzle : {16, 32, 64, 128}) {
    product.a = describe(0, swizzle) + extra;
    product.b = describe(start_of_b, swizzle) + extra;
    checksums.push_back(checksum(form.name + name + ".swizzle_" + std::to_string(swizzle),
                                 form.run(product, sums)));
  }
  answer_bits(form.name + name, checksums);
}

QUESTION(forms) {
  for (const ProductForm& each : product_forms()) {
    const Form form(each);
    Product product = exact_product(form);
    answer_swizzles(form, "", product);
    product.accumulates = false;
    if (form.is_plain) answer_swizzles(form, ".replacing", product);
  }
  return cudaDeviceSynchronize();
}

// The first three forms are the plain one, and those with A or B transposed.
Answer with_starts(std::initializer_list<int> starts, std::uint64_t base_offset) {
  for (const ProductForm& each : product_forms().first(3)) {
    const Form form(each);
    const Product product = exact_product(form);
    for (const int start : starts)
      answer_swizzles(form, ".at_" + std::to_string(start), product,
                      base_offset << 49 | start / 16);
  }
  return cudaDeviceSynchronize();
}

QUESTION(start_inside_pattern) { return with_starts({32, 96, 128, 384}, 0); }
QUESTION(base_offset) { return with_starts({0, 384}, 3); }

}  // namespace questions::layouts
