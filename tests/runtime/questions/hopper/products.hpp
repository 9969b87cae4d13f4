// Runs one form of wgmma.
#pragma once

#include "tests/runtime/questions/hopper/bits.hpp"
#include "tests/runtime/questions/hopper/kernels.hpp"

namespace questions {

constexpr int rows = 64;
constexpr int bytes_of_k = 32;
constexpr int start_of_b = 12 << 10;  // in the image
constexpr int leading = 2048;         // bytes, in every descriptor
constexpr int fragment_bytes = 16 * warpgroup_threads;

inline std::uint64_t describe(int start, int swizzle) {
  const std::uint64_t mode = swizzle == 128 ? 1 : swizzle == 64 ? 2 : swizzle == 32 ? 3 : 0;
  return mode << 62 | std::uint64_t(8 * swizzle / 16) << 32 | leading / 16 << 16 | start / 16;
}

struct Form {
  explicit Form(const ProductForm& form)
      : sum(format_of(form.sum)),
        a(format_of(form.a)),
        b(format_of(form.b)),
        columns(form.columns),
        depth(bytes_of_k / a.bytes),
        is_plain(*form.variant == 0),
        name(std::string(form.sum) + "_" + form.a + "_" + form.b + "_n" + std::to_string(columns) +
             (is_plain ? "" : "_") + form.variant),
        kernel(reinterpret_cast<const void*>(form.kernel)) {}

  Bytes run(Product product, const Bytes& sums) const {
    product.sums = upload(sums);
    void* arguments[] = {&product};
    require(cudaLaunchKernel(kernel, 1, warpgroup_threads, arguments, 0, nullptr));
    return download(product.sums, sums.size());
  }

  Format sum, a, b;
  int columns;
  int depth;
  bool is_plain;
  std::string name;
  const void* kernel;
};

}  // namespace questions
