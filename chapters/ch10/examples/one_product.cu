// One mma.sync: a tile of 16 by 16 times a tile of 8 by 16, transposed. Each
// lane loads its own part of the fragments, so the layout is in plain sight.
#include <cstdio>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/mma.hpp"

using namespace workbook;

struct Tiles {
  __half a[16][16];
  __half b[8][16];
  float c[16][8];
};

__device__ unsigned pair_at(const __half& first) {
  return *reinterpret_cast<const unsigned*>(&first);
}

__global__ void multiply(Tiles* tiles) {
  auto& [a, b, c] = *tiles;
  const int row = threadIdx.x / 4;
  const int column = threadIdx.x % 4 * 2;
  const FragmentA of_a{pair_at(a[row][column]), pair_at(a[row + 8][column]),
                       pair_at(a[row][column + 8]),
                       pair_at(a[row + 8][column + 8])};
  const FragmentB of_b{pair_at(b[row][column]), pair_at(b[row][column + 8])};

  Sums sums = {};
  mma(sums, of_a, of_b);
  for (int e = 0; e < 4; ++e) c[row_of_sum(e)][column_of_sum(e)] = sums[e];
}

int main() try {
  Tiles host{};
  for (int t = 0; t < 16; ++t) {
    for (int i = 0; i < 16; ++i) host.a[i][t] = (3 * i + t * t) % 11;
    for (int j = 0; j < 8; ++j) host.b[j][t] = (5 * j + t) % 13;
  }
  const DeviceBuffer<Tiles> tiles(1);
  CUDA_CHECK(cudaMemcpy(tiles.data(), &host, sizeof host, cudaMemcpyDefault));
  multiply<<<1, 32>>>(tiles.data());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(&host, tiles.data(), sizeof host, cudaMemcpyDefault));

  int wrong = 0;
  for (int i = 0; i < 16; ++i) {
    for (int j = 0; j < 8; ++j) {
      float sum = 0;
      for (int t = 0; t < 16; ++t) {
        sum += __half2float(host.a[i][t]) * __half2float(host.b[j][t]);
      }
      if (host.c[i][j] != sum) ++wrong;
    }
  }
  std::printf("%d of 128 entries are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
