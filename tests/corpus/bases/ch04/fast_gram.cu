// A block computes one tile of the lower triangle over a share of the cases,
// and each of its threads keeps 8 by 8 of the tile's sums in registers.
#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int blocks_per_multiprocessor = 2;
constexpr int patch = 8;  // the side of a thread's square of sums

// X has at most 2^30 elements, so 32-bit indices do, and they save registers.
struct Matrix {
  const float* x;
  unsigned cases;
  unsigned variables;

  // Four cases of one variable, with zeros beyond the last case. Any variable
  // will do beyond the last, because its sums are never stored.
  __device__ float4 quad(unsigned v, unsigned c) const {
    const float* p = x + (min(v, variables - 1) * cases + c);
    if (misalignment(x, 16) == 0 && cases % 4 == 0 && c < cases) {
      return __ldg(reinterpret_cast<const float4*>(p));
    }
    const auto at = [&](unsigned k) {
      return c + k < cases ? __ldg(p + k) : 0;
    };
    return make_float4(at(0), at(1), at(2), at(3));
  }
};

// `depth` cases of `tile` variables, turned so that a case is a row. A thread's
// variables lie `side` apart in X, and make up two float4s here.
template <int tile, int depth>
struct alignas(16) Panel {
  static constexpr int side = tile / patch;
  // The block moves a panel in `steps` float4s for each thread, and `lanes`
  // neighbouring threads take neighbouring cases.
  static constexpr int steps = tile * depth / 4 / block_size;
  static constexpr int lanes = depth / 4 < 8 ? depth / 4 : 8;

  // The padding sends those threads' stores to different banks.
  struct {
    float rows[4][tile];
    float padding[32 / lanes];
  } groups[depth / 4];

  // Which four cases this thread moves in a step, and to which place in a row.
  __device__ static unsigned group(int step) {
    return (step * block_size + threadIdx.x) / (lanes * tile) * lanes +
           threadIdx.x % lanes;
  }
  __device__ static unsigned place(int step) {
    return (step * block_size + threadIdx.x) / lanes % tile;
  }

  // From global memory to registers.
  __device__ static void fetch(float4 (&quads)[steps], Matrix m,
                               unsigned first_variable, unsigned start) {
    for (int step = 0; step < steps; ++step) {
      const unsigned p = place(step);
      const unsigned thread = p / 4 % side;
      const unsigned i = p / (tile / 2) * 4 + p % 4;
      quads[step] =
          m.quad(first_variable + thread + i * side, start + 4 * group(step));
    }
  }

  // From registers to shared memory.
  __device__ void store(const float4 (&quads)[steps]) {
    for (int step = 0; step < steps; ++step) {
      auto& rows = groups[group(step)].rows;
      rows[0][place(step)] = quads[step].x;
      rows[1][place(step)] = quads[step].y;
      rows[2][place(step)] = quads[step].z;
      rows[3][place(step)] = quads[step].w;
    }
  }

  // The eight values of case `c` that belong to one row or column of threads.
  __device__ void load(unsigned c, unsigned thread, float* values) const {
    const auto* row =
        reinterpret_cast<const float4*>(groups[c / 4].rows[c % 4]);
    reinterpret_cast<float4*>(values)[0] = row[thread];
    reinterpret_cast<float4*>(values)[1] = row[thread + side];
  }
};

// Adds one case to a thread's sums: 4 loads, and up to 64 products. In a tile
// on the diagonal, the sums above a thread's own diagonal are above the
// matrix's as well, since its rows and columns are spread over the whole tile.
template <bool diagonal, typename P>
__device__ void accumulate(float (&sums)[patch][patch], const P& rows,
                           const P& columns, unsigned ty, unsigned tx,
                           unsigned c) {
  alignas(16) float left[patch];
  alignas(16) float right[patch];
  rows.load(c, ty, left);
  columns.load(c, tx, right);
#pragma unroll
  for (int j = 0; j < patch; ++j) {
#pragma unroll
    for (int i = diagonal ? j : 0; i < patch; ++i) {
      sums[i][j] += left[i] * right[j];
    }
  }
}

// Sums `value` over the threads that have the same place in their teams, and
// leaves the totals with the first team.
template <int team_size>
__device__ float sum_over_teams(float value) {
  if constexpr (team_size < block_size) {
    __shared__ float values[block_size];
    values[threadIdx.x] = value;
    __syncthreads();  // the first team reads what the others wrote
    if (threadIdx.x < team_size) {
      for (int t = team_size; t < block_size; t += team_size) {
        value += values[threadIdx.x + t];
      }
    }
    __syncthreads();  // and must finish before the next call overwrites it
  }
  return value;
}

// blockIdx.x picks the tile, and blockIdx.y the share of the cases.
template <int tile, bool diagonal>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    tiles(Matrix m, float* gram) {
  // A small tile needs few threads, so several teams share out the cases.
  constexpr int side = tile / patch;
  constexpr int team_size = side * side;
  constexpr int teams = block_size / team_size;
  // On the diagonal the rows are the columns, so one deeper panel serves both.
  constexpr int panels = diagonal ? 1 : 2;
  constexpr int depth = 4096 / panels / tile;
  using P = Panel<tile, depth>;
  __shared__ P stages[2][panels];

  // Tiles below the diagonal are numbered row by row, and row r has r of them.
  unsigned tile_row = diagonal ? blockIdx.x : 1;
  unsigned tile_column = blockIdx.x;
  while (!diagonal && tile_column >= tile_row) tile_column -= tile_row++;

  float4 quads[panels][P::steps];
  const auto fetch = [&](unsigned start) {
    for (int p = 0; p < panels; ++p) {
      P::fetch(quads[p], m, (p == 0 ? tile_row : tile_column) * tile, start);
    }
  };

  // Shared memory serves a warp's float4s twice as fast when its lanes want
  // them in pairs. So each group of four lanes is a square of 2 by 2.
  const unsigned tx = threadIdx.x / 2 % side;
  const unsigned ty = threadIdx.x / (2 * side) * 2 % side + threadIdx.x % 2;
  const unsigned team = threadIdx.x / team_size % teams;
  const unsigned stride = gridDim.y * depth;
  float sums[patch][patch] = {};
  int stage = 0;
  fetch(blockIdx.y * depth);
  for (unsigned start = blockIdx.y * depth; start < m.cases; start += stride) {
    // Slower threads may still be reading the other stage, but not this one:
    // they have all passed the previous barrier since they last did.
    for (int p = 0; p < panels; ++p) stages[stage][p].store(quads[p]);
    __syncthreads();
    // These loads are under way while the products below are worked out.
    fetch(start + stride);
#pragma unroll
    for (int c = 0; c < depth; c += teams) {
      accumulate<diagonal>(sums, stages[stage][0], stages[stage][panels - 1],
                           ty, tx, c + team);
    }
    stage = 1 - stage;
  }

#pragma unroll
  for (int i = 0; i < patch; ++i) {
#pragma unroll
    for (int j = 0; j < (diagonal ? i + 1 : patch); ++j) {
      const float sum = sum_over_teams<team_size>(sums[i][j]);
      const unsigned row = tile_row * tile + ty + i * side;
      const unsigned column = tile_column * tile + tx + j * side;
      if (team == 0 && row < m.variables && column <= row) {
        atomicAdd(&gram[row * m.variables + column], sum);
      }
    }
  }
}

__global__ void mirror(float* gram, unsigned variables) {
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < column && column < variables) {
    gram[row * variables + column] = gram[column * variables + row];
  }
}

template <int tile, bool diagonal>
void launch(Matrix m, float* gram, cudaStream_t stream) {
  const std::size_t across = ceil_div(m.variables, tile);
  const std::size_t count = diagonal ? across : across * (across - 1) / 2;
  if (count == 0) return;
  // Share out the cases so that the blocks come in nearly whole waves. With
  // more waves the last matters less, but each block ends in atomics.
  const std::size_t wave = blocks_per_multiprocessor * multiprocessor_count();
  const std::size_t waves = min(count, std::size_t{8});
  const std::size_t shares =
      min(max(waves * wave / count, std::size_t{1}), ceil_div(m.cases, 128));
  tiles<tile, diagonal>
      <<<dim3(count, shares), block_size, 0, stream>>>(m, gram);
}

}  // namespace

void fast_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  const std::size_t bytes = sizeof(float) * variables * variables;
  CUDA_CHECK(cudaMemsetAsync(gram, 0, bytes, stream));
  if (cases == 0) return;

  const Matrix m{x, static_cast<unsigned>(cases),
                 static_cast<unsigned>(variables)};
  if (variables <= 32) {
    launch<32, true>(m, gram, stream);
  } else if (variables <= 64) {
    launch<64, true>(m, gram, stream);
  } else {
    launch<128, true>(m, gram, stream);
    launch<128, false>(m, gram, stream);
  }
  const unsigned blocks = ceil_div(variables, 16);
  mirror<<<dim3(blocks, blocks), dim3(16, 16), 0, stream>>>(gram, variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
