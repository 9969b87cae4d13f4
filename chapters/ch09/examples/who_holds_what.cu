// Shows which elements of a fragment some lanes hold. CUDA promises only that
// each element is somewhere, so that is all that this checks.
#include <mma.h>

#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;
namespace wmma = nvcuda::wmma;

constexpr int each = 16 * 16 / 32;

__global__ void peek(const float* numbers, float* held) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> tile;
  wmma::load_matrix_sync(tile, numbers, 16, wmma::mem_row_major);
  for (int i = 0; i < tile.num_elements; ++i) {
    held[threadIdx.x * tile.num_elements + i] = tile.x[i];
  }
}

int main() try {
  float host[16 * 16];
  for (int i = 0; i < 16 * 16; ++i) host[i] = static_cast<float>(i);
  const DeviceBuffer<float> numbers(16 * 16);
  const DeviceBuffer<float> held(16 * 16);
  CUDA_CHECK(
      cudaMemcpy(numbers.data(), host, sizeof host, cudaMemcpyHostToDevice));
  peek<<<1, 32>>>(numbers.data(), held.data());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(
      cudaMemcpy(host, held.data(), sizeof host, cudaMemcpyDeviceToHost));

  for (int lane = 0; lane < 2; ++lane) {
    std::printf("lane %d:", lane);
    for (int i = 0; i < each; ++i) {
      const int number = static_cast<int>(host[lane * each + i]);
      std::printf(" (%d, %d)", number / 16, number % 16);
    }
    std::puts("");
  }

  bool is_held[16 * 16] = {};
  for (const float number : host) is_held[static_cast<int>(number)] = true;
  for (const bool found : is_held) {
    if (!found) return 1;
  }
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
