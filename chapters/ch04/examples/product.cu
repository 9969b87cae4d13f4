// The ordinary matrix product, C = A B, through tiles in shared memory. A is m
// by k, B is k by n, and all three are stored row by row.
#include <cstdio>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int tile = 32;

__global__ void multiply(const float* a, const float* b, float* c, unsigned m,
                         unsigned n, unsigned k) {
  __shared__ float from_a[tile][tile];
  __shared__ float from_b[tile][tile];
  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const std::size_t row = std::size_t{blockIdx.y} * tile + ty;
  const std::size_t column = std::size_t{blockIdx.x} * tile + tx;

  float sum = 0;
  for (std::size_t start = 0; start < k; start += tile) {
    // In both loads, tx runs along a row in memory. Beyond an edge there are
    // zeros, which add nothing to the sum.
    const bool is_in_a = row < m && start + tx < k;
    const bool is_in_b = start + ty < k && column < n;
    from_a[ty][tx] = is_in_a ? a[row * k + start + tx] : 0;
    from_b[ty][tx] = is_in_b ? b[(start + ty) * n + column] : 0;
    __syncthreads();  // both tiles are full
    for (int i = 0; i < tile; ++i) sum += from_a[ty][i] * from_b[i][tx];
    __syncthreads();  // everyone is done with them before they are overwritten
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

int main() try {
  // Three different sides, and none a multiple of the tile.
  constexpr unsigned m = 45;
  constexpr unsigned n = 70;
  constexpr unsigned k = 100;
  std::vector<float> host_a(m * k);
  std::vector<float> host_b(k * n);
  // Small whole numbers give the same sum in any order.
  for (unsigned i = 0; i < m * k; ++i) host_a[i] = i % 7;
  for (unsigned i = 0; i < k * n; ++i) host_b[i] = i % 11;

  const DeviceBuffer<float> a(m * k);
  const DeviceBuffer<float> b(k * n);
  const DeviceBuffer<float> c(m * n);
  CUDA_CHECK(
      cudaMemcpy(a.data(), host_a.data(), a.bytes(), cudaMemcpyHostToDevice));
  CUDA_CHECK(
      cudaMemcpy(b.data(), host_b.data(), b.bytes(), cudaMemcpyHostToDevice));
  const dim3 grid(ceil_div(n, tile), ceil_div(m, tile));
  multiply<<<grid, dim3(tile, tile)>>>(a.data(), b.data(), c.data(), m, n, k);
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> host_c(m * n);
  CUDA_CHECK(
      cudaMemcpy(host_c.data(), c.data(), c.bytes(), cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (unsigned entry = 0; entry < m * n; ++entry) {
    float expected = 0;
    for (unsigned i = 0; i < k; ++i) {
      expected += host_a[entry / n * k + i] * host_b[i * n + entry % n];
    }
    wrong += host_c[entry] != expected;
  }
  std::printf("%d of %u entries are wrong\n", wrong, m * n);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
