// A table of taxicab distances, from each point of `a` to each point of `b`.
// Each thread keeps a patch of the table in registers. A point's coordinates
// are neighbours in memory: a[point * dimensions + d].
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int side = 8;             // a block has side * side threads,
constexpr int patch = 2;            // each with patch * patch distances,
constexpr int tile = side * patch;  // which make a tile of the table
constexpr int depth = 8;            // coordinates staged at a time

using Stage = float[tile][depth + 1];

// The block's threads share out the loads, however many there are of each.
__device__ void load(Stage& stage, const float* points, unsigned count,
                     unsigned dimensions, unsigned first, unsigned start) {
  const unsigned thread = threadIdx.y * side + threadIdx.x;
  for (unsigned k = thread; k < tile * depth; k += side * side) {
    const std::size_t point = std::size_t{first} + k / depth;
    const unsigned d = start + k % depth;
    const bool exists = point < count && d < dimensions;
    stage[k / depth][k % depth] = exists ? points[point * dimensions + d] : 0;
  }
}

__global__ void distances(const float* a, const float* b, float* table,
                          unsigned count, unsigned dimensions) {
  __shared__ Stage from;
  __shared__ Stage to;
  float totals[patch][patch] = {};

  for (unsigned start = 0; start < dimensions; start += depth) {
    load(from, a, count, dimensions, blockIdx.y * tile, start);
    load(to, b, count, dimensions, blockIdx.x * tile, start);
    __syncthreads();  // both stages are full
    for (int d = 0; d < depth; ++d) {
      float p[patch];
      float q[patch];
      for (int i = 0; i < patch; ++i) p[i] = from[threadIdx.y + i * side][d];
      for (int j = 0; j < patch; ++j) q[j] = to[threadIdx.x + j * side][d];
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) totals[i][j] += fabsf(p[i] - q[j]);
      }
    }
    __syncthreads();  // and nobody needs them any more
  }

  const std::size_t top = std::size_t{blockIdx.y} * tile;
  const std::size_t left = std::size_t{blockIdx.x} * tile;
  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; ++j) {
      const std::size_t r = top + threadIdx.y + i * side;
      const std::size_t c = left + threadIdx.x + j * side;
      if (r < count && c < count) table[r * count + c] = totals[i][j];
    }
  }
}

int main() try {
  constexpr int count = 21;
  constexpr int dimensions = 11;
  float points[2][count][dimensions];
  for (int p = 0; p < count; ++p) {
    for (int d = 0; d < dimensions; ++d) {
      points[0][p][d] = p * d % 7;
      points[1][p][d] = (p + d) % 5;
    }
  }

  const DeviceBuffer<float> a(count * dimensions);
  const DeviceBuffer<float> b(count * dimensions);
  const DeviceBuffer<float> table(count * count);
  CUDA_CHECK(
      cudaMemcpy(a.data(), points[0], a.bytes(), cudaMemcpyHostToDevice));
  CUDA_CHECK(
      cudaMemcpy(b.data(), points[1], b.bytes(), cudaMemcpyHostToDevice));
  const unsigned across = ceil_div(count, tile);
  distances<<<dim3(across, across), dim3(side, side)>>>(
      a.data(), b.data(), table.data(), count, dimensions);
  CUDA_CHECK(cudaGetLastError());

  float host[count][count];
  CUDA_CHECK(
      cudaMemcpy(host, table.data(), table.bytes(), cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int r = 0; r < count; ++r) {
    for (int c = 0; c < count; ++c) {
      float expected = 0;
      for (int d = 0; d < dimensions; ++d) {
        expected += fabsf(points[0][r][d] - points[1][c][d]);
      }
      wrong += host[r][c] != expected;
    }
  }
  std::printf("%d of %d distances are wrong\n", wrong, count * count);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
