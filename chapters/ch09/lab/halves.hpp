// Random matrices of halves on the device, room for their product, and the
// means to check it.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>
#include <functional>

#include "common/lab/lab.hpp"

namespace ch09 {

// The exercises' signatures.
using Matmul = void (*)(const __half*, const __half*, float*, int, int, int,
                        cudaStream_t);
using Gram = void (*)(const __half*, float*, std::size_t, int, cudaStream_t);

inline constexpr double contract_tolerance = 0x1p-8;
// A library has not signed the contract, and is only asked to be about right.
inline constexpr double library_tolerance = 0x1p-5;

// A square product, each of whose entries is a sum of `terms` products.
class Halves {
 public:
  enum class Kind { matmul, gram };

  // The inputs are uniform in [low, 1].
  Halves(Kind which, std::size_t result_side, std::size_t term_count,
         double low = -1);

  lab::Task task(Matmul function, double tolerance = contract_tolerance) const;
  lab::Task task(Gram function, double tolerance = contract_tolerance) const;
  // For another way to fill `product`.
  lab::Task checked(const lab::Action& run, double tolerance) const;

  const Kind kind;
  const std::size_t side;
  const std::size_t terms;
  const lab::DeviceBuffer<__half> left;
  const lab::DeviceBuffer<__half> right;  // empty for a Gram matrix
  const lab::DeviceBuffer<float> product;

  void verify(double tolerance) const;

 private:
  // For each entry that is checked: its sum, and the sum of its magnitudes.
  lab::DeviceBuffer<double2> reference_;
};

lab::DeviceBuffer<float> widened(const lab::DeviceBuffer<__half>& halves);

}  // namespace ch09
