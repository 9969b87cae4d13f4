#include <algorithm>

#include "chapters/ch09/lab/halves.hpp"
#include "common/lab/measure/loops.cuh"

namespace ch09 {
namespace {

using namespace lab;

// The whole product in double would take longer than the experiments. So a
// large one has a scattering of its entries computed.
std::size_t entries_checked(std::size_t side, std::size_t terms) {
  return std::min({side * side, 16 * side, (std::size_t{1} << 28) / terms});
}

// Multiplying by a large prime visits every entry once, in a scattered order.
__device__ std::size_t scattered(std::size_t k, std::size_t side) {
  return k * 2'654'435'761 % (side * side);
}

// One warp for each entry and each share of the terms.
__global__ void sum_in_double(const __half* left, const __half* right,
                              bool is_gram, std::size_t side, std::size_t terms,
                              double2* reference) {
  const std::size_t i = scattered(blockIdx.x, side) / side;
  const std::size_t j = scattered(blockIdx.x, side) % side;
  double sum = 0;
  double magnitude = 0;
  for (std::size_t t = blockIdx.y * 32 + threadIdx.x; t < terms;
       t += gridDim.y * 32) {
    const __half other = is_gram ? left[j * terms + t] : right[t * side + j];
    const double product =
        __half2float(left[i * terms + t]) * __half2float(other);
    sum += product;
    magnitude += fabs(product);
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, distance);
    magnitude += __shfl_down_sync(0xffffffff, magnitude, distance);
  }
  if (threadIdx.x != 0) return;
  atomicAdd(&reference[blockIdx.x].x, sum);
  atomicAdd(&reference[blockIdx.x].y, magnitude);
}

DeviceBuffer<__half> random_halves(std::size_t n, double low) {
  DeviceBuffer<__half> halves(n);
  if (n == 0) return halves;
  const DeviceBuffer<float> floats(n);
  fill_random(floats.data(), n, low, 1);
  const float* from = floats.data();
  tabulate(halves.data(), n,
           [=] __device__(std::size_t i) { return __float2half(from[i]); });
  CUDA_CHECK(cudaStreamSynchronize(stream()));
  return halves;
}

}  // namespace

DeviceBuffer<float> widened(const DeviceBuffer<__half>& halves) {
  DeviceBuffer<float> floats(halves.size());
  const __half* from = halves.data();
  tabulate(floats.data(), floats.size(),
           [=] __device__(std::size_t i) { return __half2float(from[i]); });
  return floats;
}

Halves::Halves(Kind which, std::size_t result_side, std::size_t term_count,
               double low)
    : kind(which),
      side(result_side),
      terms(term_count),
      left(random_halves(side * terms, low)),
      right(random_halves(kind == Kind::gram ? 0 : side * terms, low)),
      product(side * side),
      reference_(entries_checked(side, terms)) {
  if (settings().once) return;
  CUDA_CHECK(
      cudaMemsetAsync(reference_.data(), 0, reference_.bytes(), stream()));
  const dim3 grid(reference_.size(), terms / 8192 + 1);
  sum_in_double<<<grid, 32, 0, stream()>>>(left.data(), right.data(),
                                           kind == Kind::gram, side, terms,
                                           reference_.data());
  CUDA_CHECK(cudaGetLastError());
}

void Halves::verify(double tolerance) const {
  const float* found = product.data();
  const double2* wanted = reference_.data();
  const std::size_t n = side;
  const bool is_gram = kind == Kind::gram;
  const double largest_gap = 2 * tolerance * terms;

  // Both tests are written so that a NaN fails them.
  const auto is_off = [=] __device__(std::size_t k) {
    return !(fabs(found[scattered(k, n)] - wanted[k].x) <=
             tolerance * wanted[k].y);
  };
  // Every entry is written, and in a Gram matrix is near its mirror image.
  const auto is_stray = [=] __device__(std::size_t entry) {
    const float twin = found[is_gram ? entry % n * n + entry / n : entry];
    return !(fabsf(found[entry] - twin) <= largest_gap);
  };
  expect(sum_over(reference_.size(), is_off) == 0 &&
             sum_over(product.size(), is_stray) == 0,
         "the product is wrong, with " + count(side) + " rows and sums of " +
             count(terms) + " terms");
}

Task Halves::checked(const Action& run, double tolerance) const {
  return {run, [this] { poison(product.data(), product.size()); },
          [this, tolerance] { verify(tolerance); }};
}

Task Halves::task(Matmul function, double tolerance) const {
  const auto n = static_cast<int>(side);
  return checked(
      [this, function, n] {
        function(left.data(), right.data(), product.data(), n, n,
                 static_cast<int>(terms), stream());
      },
      tolerance);
}

Task Halves::task(Gram function, double tolerance) const {
  return checked(
      [this, function] {
        function(left.data(), product.data(), terms, static_cast<int>(side),
                 stream());
      },
      tolerance);
}

}  // namespace ch09
