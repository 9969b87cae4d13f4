// One copy at the start gives both arrays their edges, and the kernel visits only the inside. An
// odd number of steps starts from the copy.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

__global__ void relax(const float* from, float* to, int width, std::size_t inside) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t k = blockIdx.x * blockDim.x + threadIdx.x; k < inside; k += stride) {
    const std::size_t i = (k / (width - 2) + 1) * width + k % (width - 2) + 1;
    to[i] = 0.25f * ((from[i - 1] + from[i + 1]) + (from[i - width] + from[i + width]));
  }
}

void heat(float* plate, float* spare, int width, int height, int steps, cudaStream_t stream) {
  if (width < 3 || height < 3) return;
  CUDA_CHECK(
      cudaMemcpyAsync(spare, plate, sizeof(float) * width * height, cudaMemcpyDefault, stream));
  const int inside = (width - 2) * (height - 2);
  const int blocks = min(inside / 256 + 1, 4096);
  float* const arrays[] = {plate, spare};
  for (int left = steps; left > 0; --left)
    relax<<<blocks, 256, 0, stream>>>(arrays[left % 2], arrays[1 - left % 2], width, inside);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
