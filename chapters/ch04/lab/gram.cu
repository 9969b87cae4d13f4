#include <algorithm>

#include "chapters/ch04/lab/gram.hpp"
#include "common/lab/measure/loops.cuh"

namespace ch04 {
namespace {

using namespace lab;

// All of XᵀX in double would take longer than the experiments. So a large one
// has a scattering of its entries computed, and the rest compared with their
// mirror images.
std::size_t entries_checked(Shape shape) {
  return std::min(shape.entries(), (std::size_t{1} << 31) / shape.cases);
}

// Multiplying by a large prime visits every entry once, in a scattered order.
__device__ std::size_t scattered(std::size_t k, std::size_t variables) {
  return k * 2'654'435'761 % (variables * variables);
}

// One warp for each entry and each share of the cases.
__global__ void sum_in_double(const float* x, std::size_t cases,
                              std::size_t variables, double2* reference) {
  const std::size_t entry = scattered(blockIdx.x, variables);
  const float* left = x + entry / variables * cases;
  const float* right = x + entry % variables * cases;
  double sum = 0;
  double magnitude = 0;
  for (std::size_t c = blockIdx.y * 32 + threadIdx.x; c < cases;
       c += gridDim.y * 32) {
    const double product = double{left[c]} * right[c];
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

}  // namespace

Gram::Gram(Shape wanted)
    : shape(wanted.fitted()),
      x(shape.elements()),
      gram(shape.entries()),
      reference_(entries_checked(shape)) {
  fill_random(x.data(), x.size(), -1, 1);
  if (settings().once) return;
  CUDA_CHECK(
      cudaMemsetAsync(reference_.data(), 0, reference_.bytes(), stream()));
  const dim3 grid(reference_.size(), shape.cases / 8192 + 1);
  sum_in_double<<<grid, 32, 0, stream()>>>(x.data(), shape.cases,
                                           shape.variables, reference_.data());
  CUDA_CHECK(cudaGetLastError());
}

void Gram::verify(double tolerance, bool one_triangle) const {
  const float* found = gram.data();
  const double2* wanted = reference_.data();
  const std::size_t side = shape.variables;
  const double largest_gap = 2 * tolerance * shape.cases;

  // Both tests are written so that a NaN fails them.
  const auto is_off = [=] __device__(std::size_t k) {
    const std::size_t entry = scattered(k, side);
    if (one_triangle && entry % side < entry / side) return false;
    return !(fabs(found[entry] - wanted[k].x) <= tolerance * wanted[k].y);
  };
  const auto is_lopsided = [=] __device__(std::size_t entry) {
    const float mirror = found[entry % side * side + entry / side];
    return !(fabsf(found[entry] - mirror) <= largest_gap);
  };
  expect(sum_over(reference_.size(), is_off) == 0 &&
             (one_triangle || sum_over(gram.size(), is_lopsided) == 0),
         "XᵀX is wrong at " + shape.name());
}

}  // namespace ch04
