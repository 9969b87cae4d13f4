// PTX's mma with no shared memory: a warp has a tile of 32 by 32, and each lane guards its loads.
#include <algorithm>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace {

constexpr unsigned run = 1024;  // the cases that a warp takes at a time

__global__ void lower_tiles(const __half* x, float* gram, unsigned cases, unsigned variables) {
  if (blockIdx.x > blockIdx.y) return;
  const unsigned group = threadIdx.x / 4;
  const unsigned place = threadIdx.x % 4 * 2;
  const auto pair = [&](unsigned v, unsigned c) {
    const auto bits = [&](unsigned at) -> unsigned {
      return v < variables && at < cases ? __half_as_ushort(x[v * cases + at]) : 0;
    };
    return bits(c) | bits(c + 1) << 16;
  };

  float d[8][4] = {};
  for (unsigned first = blockIdx.z * run; first < cases; first += gridDim.z * run) {
    for (unsigned c = first; c < min(first + run, cases); c += 8) {
      unsigned a[4];
      unsigned b[4];
      for (int i = 0; i < 4; ++i) {
        a[i] = pair(blockIdx.y * 32 + 8 * i + group, c + place);
        b[i] = pair(blockIdx.x * 32 + 8 * i + group, c + place);
      }
      for (int t = 0; t < 8; ++t) {
        asm volatile(
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
            "{%0, %1, %2, %3};"
            : "+f"(d[t][0]), "+f"(d[t][1]), "+f"(d[t][2]), "+f"(d[t][3])
            : "r"(a[t / 4 * 2]), "r"(a[t / 4 * 2 + 1]), "r"(b[t % 4]));
      }
    }
  }
  for (int t = 0; t < 8; ++t) {
    for (int e = 0; e < 4; ++e) {
      const unsigned i = blockIdx.y * 32 + t / 4 * 16 + e / 2 * 8 + group;
      const unsigned j = blockIdx.x * 32 + t % 4 * 8 + place + e % 2;
      if (i < variables && j <= i) atomicAdd(&gram[i * variables + j], d[t][e]);
    }
  }
}

__global__ void reflect(float* gram, unsigned variables) {
  const unsigned i = blockIdx.y;
  const unsigned j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < i) gram[j * variables + i] = gram[i * variables + j];
}

}  // namespace

void workbook::half_gram(const __half* x, float* gram, std::size_t cases, int variables,
                         cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(gram, 0, sizeof(float) * variables * variables, stream));
  const unsigned across = ceil_div(variables, 32);
  const unsigned shares = std::clamp<std::size_t>(ceil_div(cases, run), 1, 2048);
  lower_tiles<<<dim3(across, across, shares), 32, 0, stream>>>(x, gram, cases, variables);
  reflect<<<dim3(across, variables), 32, 0, stream>>>(gram, variables);
  CUDA_CHECK(cudaGetLastError());
}
