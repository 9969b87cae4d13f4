// An array in pinned memory, to be scrambled in place.
#pragma once

#include "common/cuda/handle.hpp"
#include "common/lab/lab.hpp"
#include "tests/ch08/xorshift.hpp"

namespace ch08 {

using Scramble = void (*)(std::uint32_t*, std::size_t, int);

class PinnedValues {
 public:
  PinnedValues() {
    CUDA_CHECK(cudaMallocHost(values_.address(), n * sizeof(std::uint32_t)));
    for (std::size_t i = 0; i < n; ++i) values_[i] = start_of(i);
  }

  // A scattering of the values is set before the last call, and checked after.
  lab::Task task(Scramble scramble, int rounds) const {
    const std::size_t step = n / 1000 + 1;
    return {[=, this] { scramble(values_, n, rounds); },
            [=, this] {
              for (std::size_t i = 0; i < n; i += step)
                values_[i] = start_of(i);
            },
            [=, this] {
              for (std::size_t i = 0; i < n; i += step) {
                lab::expect(values_[i] == scrambled(start_of(i), rounds),
                            "a value is not scrambled as it should be");
              }
            }};
  }

  static std::size_t size() {
    // The lab may also need two such arrays for its copies.
    return lab::fitting(1 << 26, 2 * sizeof(std::uint32_t),
                        3 * sizeof(std::uint32_t));
  }

  const std::size_t n = size();

 private:
  static std::uint32_t start_of(std::size_t i) {
    return static_cast<std::uint32_t>(i + 1);
  }

  workbook::Handle<std::uint32_t*, cudaFreeHost> values_;
};

}  // namespace ch08
