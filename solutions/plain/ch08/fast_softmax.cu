// A short row stays in the registers of a team of threads, so it is read once.
// A long row gets a block, and is read twice.
#include <cfloat>
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int warp_size = 32;
constexpr int block_size = 256;
constexpr int long_block_size = 1024;

enum class Way { largest, sum };

// Every thread of the team gets the answer. A team is part of a warp, a warp,
// or a whole block.
template <int team, Way way>
__device__ float reduce(float mine) {
  if constexpr (team > warp_size) {
    // Each way has an array of its own, so neither overwrites the other's.
    constexpr int warps = team / warp_size;
    __shared__ float of_warps[warps];
    mine = reduce<warp_size, way>(mine);
    if (threadIdx.x % warp_size == 0) of_warps[threadIdx.x / warp_size] = mine;
    __syncthreads();  // each warp reads what all the others wrote
    return reduce<warps, way>(of_warps[threadIdx.x % warps]);
  } else {
    for (int gap = team / 2; gap > 0; gap /= 2) {
      const float other = __shfl_xor_sync(0xffffffff, mine, gap);
      mine = way == Way::largest ? fmaxf(mine, other) : mine + other;
    }
    return mine;
  }
}

// Each thread holds the columns member, member + team and so on.
template <int team, int held>
__global__ void short_rows(const float* in, float* out, int rows, int columns) {
  const std::size_t row =
      (std::size_t{blockIdx.x} * block_size + threadIdx.x) / team;
  const int member = threadIdx.x % team;
  if (row >= rows) columns = 0;  // a spare team stays for its warp's shuffles
  in += row * columns;
  out += row * columns;

  float values[held];
  float largest = -FLT_MAX;
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int c = k * team + member;
    values[k] = c < columns ? in[c] : -INFINITY;  // which adds 0 to the sum
    largest = fmaxf(largest, values[k]);
  }
  largest = reduce<team, Way::largest>(largest);

  float sum = 0;
#pragma unroll
  for (float& x : values) {
    x = __expf(x - largest);
    sum += x;
  }
  const float scale = 1 / reduce<team, Way::sum>(sum);

#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int c = k * team + member;
    if (c < columns) out[c] = values[k] * scale;
  }
}

__global__ void long_rows(const float* in, float* out, unsigned columns) {
  in += std::size_t{blockIdx.x} * columns;
  out += std::size_t{blockIdx.x} * columns;

  // `sum` is in units of exp(mine), and changes its unit when `mine` rises.
  float mine = -FLT_MAX;  // -infinity would give NaN for a masked value
  float sum = 0;
  for (unsigned c = threadIdx.x; c < columns; c += long_block_size) {
    const float x = in[c];
    const float now = fmaxf(mine, x);
    sum = sum * __expf(mine - now) + __expf(x - now);
    mine = now;
  }
  const float largest = reduce<long_block_size, Way::largest>(mine);
  const float scale =
      1 / reduce<long_block_size, Way::sum>(sum * __expf(mine - largest));

  for (unsigned c = threadIdx.x; c < columns; c += long_block_size) {
    out[c] = __expf(in[c] - largest) * scale;
  }
}

template <int team, int held>
void launch(const float* in, float* out, int rows, int columns,
            cudaStream_t stream) {
  const unsigned blocks = ceil_div(rows, block_size / team);
  short_rows<team, held>
      <<<blocks, block_size, 0, stream>>>(in, out, rows, columns);
}

}  // namespace

void fast_softmax(const float* in, float* out, int rows, int columns,
                  cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  if (columns <= 8 * 4) {
    launch<8, 4>(in, out, rows, columns, stream);
  } else if (columns <= warp_size * 32) {
    launch<warp_size, 32>(in, out, rows, columns, stream);
  } else if (columns <= block_size * 16) {
    launch<block_size, 16>(in, out, rows, columns, stream);
  } else {
    long_rows<<<rows, long_block_size, 0, stream>>>(in, out, columns);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
