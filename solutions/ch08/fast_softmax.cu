// A team of threads takes a row, and keeps a tile of it in registers. Most rows
// are one tile. Of a longer row, the other tiles are read twice.
#include <cfloat>
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int warp_size = 32;
constexpr int largest_team = 1024;

// Stands for a sum of exp(x) that equals sum * exp(largest).
struct Summary {
  float largest;
  float sum;
};

// Every thread of the team gets the summary of the whole team.
template <int team>
__device__ Summary merge(Summary mine) {
  if constexpr (team > warp_size) {
    constexpr int warps = team / warp_size;
    __shared__ Summary of_warps[warps];
    mine = merge<warp_size>(mine);
    if (threadIdx.x % warp_size == 0) of_warps[threadIdx.x / warp_size] = mine;
    __syncthreads();  // each warp reads what all the others wrote
    return merge<warps>(of_warps[threadIdx.x % warps]);
  } else {
    float largest = mine.largest;
    for (int gap = team / 2; gap > 0; gap /= 2) {
      largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, gap));
    }
    float sum = mine.sum * __expf(mine.largest - largest);
    for (int gap = team / 2; gap > 0; gap /= 2) {
      sum += __shfl_xor_sync(0xffffffff, sum, gap);
    }
    return {largest, sum};
  }
}

// A negative column becomes very large, so one comparison guards both ends.
__device__ bool is_in(unsigned column, unsigned columns) {
  return column < columns;
}

// One thread's share of a tile: the columns first, first + team and so on.
template <int team, int held>
struct Share {
  float values[held];

  // __ldcs and __stcs tell the cache that we will not come back. That leaves it
  // more room for the tiles that are read twice.
  __device__ void load(const float* row, int first, int columns,
                       bool is_last_use) {
#pragma unroll
    for (int k = 0; k < held; ++k) {
      const int c = first + k * team;
      values[k] = -INFINITY;
      if (is_in(c, columns)) values[k] = is_last_use ? __ldcs(row + c) : row[c];
    }
  }

  __device__ void store(float* row, int first, int columns, float scale) const {
#pragma unroll
    for (int k = 0; k < held; ++k) {
      const int c = first + k * team;
      if (is_in(c, columns)) __stcs(row + c, values[k] * scale);
    }
  }

  // Leaves each x as exp(x - largest), where largest is that of the result.
  __device__ Summary add_to(Summary before) {
    float largest = before.largest;
#pragma unroll
    for (const float x : values) largest = fmaxf(largest, x);
    float sum = before.sum * __expf(before.largest - largest);
#pragma unroll
    for (float& x : values) sum += x = __expf(x - largest);
    return {largest, sum};
  }
};

// Small teams share a block, since a multiprocessor holds only so many blocks.
template <int team>
constexpr int block_size = team > warp_size ? team : 128;

template <int team, int held>
__global__ void __launch_bounds__(block_size<team>)
    softmax_rows(const float* in, float* out, int rows, int columns) {
  constexpr int tile = team * held;
  const std::size_t row =
      (std::size_t{blockIdx.x} * block_size<team> + threadIdx.x) / team;
  const int member = threadIdx.x % team;
  if (row >= rows) columns = 0;  // a spare team stays for its warp's shuffles
  in += row * columns;
  out += row * columns;

  // Long rows' tiles start at multiples of 128 bytes, so as to fill sectors.
  const int lead =
      team == largest_team ? misalignment(out, 128) / sizeof(float) : 0;
  const int tiles = team == largest_team ? ceil_div(lead + columns, tile) : 1;
  const auto first = [&](int t) { return t * tile + member - lead; };

  // Not -infinity, which a masked value would be subtracted from to give NaN.
  Summary mine{-FLT_MAX, 0};
  Share<team, held> share;
  for (int t = tiles - 1; t > 0; --t) {
    share.load(in, first(t), columns, false);
    mine = share.add_to(mine);
  }
  share.load(in, first(0), columns, true);
  mine = share.add_to(mine);

  const Summary all = merge<team>(mine);
  share.store(out, first(0), columns,
              __expf(mine.largest - all.largest) / all.sum);
  // In the opposite order: what was read last is most likely still cached.
  for (int t = 1; t < tiles; ++t) {
    share.load(in, first(t), columns, true);
    share.add_to(all);
    share.store(out, first(t), columns, 1 / all.sum);
  }
}

template <int team, int held>
void launch(const float* in, float* out, int rows, int columns,
            cudaStream_t stream) {
  constexpr int threads = block_size<team>;
  const unsigned blocks = ceil_div(rows, threads / team);
  softmax_rows<team, held>
      <<<blocks, threads, 0, stream>>>(in, out, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void fast_softmax(const float* in, float* out, int rows, int columns,
                  cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  // A spare place costs instructions too, so a row should fill half its tile.
  if (columns <= 8) {
    launch<2, 4>(in, out, rows, columns, stream);
  } else if (columns <= 32) {
    launch<8, 4>(in, out, rows, columns, stream);
  } else if (columns <= 64) {
    launch<8, 8>(in, out, rows, columns, stream);
  } else if (columns <= 128) {
    launch<16, 8>(in, out, rows, columns, stream);
  } else if (columns <= 256) {
    launch<32, 8>(in, out, rows, columns, stream);
  } else if (columns <= 512) {
    launch<32, 16>(in, out, rows, columns, stream);
  } else if (columns <= 1024) {
    launch<128, 8>(in, out, rows, columns, stream);
  } else if (columns <= 2048) {
    launch<128, 16>(in, out, rows, columns, stream);
  } else if (columns <= 4096) {
    launch<256, 16>(in, out, rows, columns, stream);
  } else if (columns <= 8192) {
    launch<512, 16>(in, out, rows, columns, stream);
  } else if (columns <= 16'384) {
    launch<512, 32>(in, out, rows, columns, stream);
  } else {
    launch<largest_team, 32>(in, out, rows, columns, stream);
  }
}

}  // namespace workbook
