#include "chapters/ch02/contract.hpp"
#include "common/cuda/check.hpp"

namespace workbook {
namespace {

template <typename T>
__global__ void add(const T* a, const T* b, T* out, std::size_t n) {
  // The built-in variables have 32 bits, so widen before multiplying.
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  // The whole grid steps along together, so neighbouring threads always touch
  // neighbouring elements.
  for (std::size_t i = first; i < n; i += stride) {
    out[i] = a[i] + b[i];
  }
}

}  // namespace

void grid_stride_add(const float* a, const float* b, float* out, std::size_t n,
                     int grid_size, int block_size, cudaStream_t stream) {
  add<<<grid_size, block_size, 0, stream>>>(a, b, out, n);
  CUDA_CHECK(cudaGetLastError());
}

void grid_stride_add(const double* a, const double* b, double* out,
                     std::size_t n, int grid_size, int block_size,
                     cudaStream_t stream) {
  add<<<grid_size, block_size, 0, stream>>>(a, b, out, n);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
