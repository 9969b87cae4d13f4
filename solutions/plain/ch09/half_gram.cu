// A block computes one 64 by 64 tile of the lower triangle over a share of the
// cases. Each of its four warps keeps a quarter of the tile, in four fragments.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int warp_size = 32;
constexpr int edge = 16;  // of a fragment

namespace wmma = nvcuda::wmma;
// A panel has a row for each variable. As A it is read row by row, and as B
// column by column, which transposes it.
using Left =
    wmma::fragment<wmma::matrix_a, edge, edge, edge, __half, wmma::row_major>;
using Right =
    wmma::fragment<wmma::matrix_b, edge, edge, edge, __half, wmma::col_major>;
using Sums = wmma::fragment<wmma::accumulator, edge, edge, edge, float>;
constexpr int fragment_alignment = 32;  // in bytes

constexpr int tile = 64;
constexpr int warps_across = 2;  // and as many down
constexpr int block_size = warps_across * warps_across * warp_size;
constexpr int patch = tile / warps_across;  // the side of a warp's square
constexpr int fragments = patch / edge;     // along that side
constexpr int depth = 64;  // the cases that are staged at a time
constexpr int blocks_per_multiprocessor = 6;

constexpr int pack = sizeof(uint4) / sizeof(__half);  // halves in one load
// The padding puts neighbouring rows in different banks, and is a whole pack,
// so that every row stays aligned.
constexpr int pitch = depth + pack;
constexpr int sums_pitch = tile + sizeof(uint4) / sizeof(float);

// X has at most 2^30 elements, so 32-bit indices do.
struct Matrix {
  const __half* x;
  unsigned cases;
  unsigned variables;
};

// Copies `depth` cases of `tile` variables, with zeros for what is outside X.
__device__ void stage(__half (&panel)[tile][pitch], Matrix m,
                      unsigned first_variable, unsigned start) {
  // Then every column starts on a pack, and no pack runs past its end.
  if (misalignment(m.x, sizeof(uint4)) == 0 && m.cases % pack == 0) {
#pragma unroll  // so that a thread's loads are on their way together
    for (int first = 0; first < tile * depth; first += block_size * pack) {
      const unsigned i = first + threadIdx.x * pack;
      const unsigned v = first_variable + i / depth;
      const unsigned c = start + i % depth;
      const auto* from = reinterpret_cast<const uint4*>(m.x + v * m.cases + c);
      *reinterpret_cast<uint4*>(&panel[i / depth][i % depth]) =
          v < m.variables && c < m.cases ? __ldg(from) : uint4{};
    }
    return;
  }
  for (unsigned i = threadIdx.x; i < tile * depth; i += block_size) {
    const unsigned v = first_variable + i / depth;
    const unsigned c = start + i % depth;
    const bool is_inside = v < m.variables && c < m.cases;
    panel[i / depth][i % depth] = is_inside ? m.x[v * m.cases + c] : __half{};
  }
}

// blockIdx.y and blockIdx.x pick the tile, and blockIdx.z a share of the cases.
__global__ void tiles(Matrix m, float* gram) {
  if (blockIdx.x > blockIdx.y) return;  // mirrored from below the diagonal
  __shared__ __align__(fragment_alignment) __half rows[tile][pitch];
  __shared__ __align__(fragment_alignment) __half columns[tile][pitch];
  __shared__ __align__(fragment_alignment) float totals[tile][sums_pitch];
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned top = warp / warps_across * patch;
  const unsigned side = warp % warps_across * patch;

  Left left[fragments];
  Right right[fragments];
  Sums sums[fragments][fragments];
  for (auto& row : sums) {
    for (Sums& fragment : row) wmma::fill_fragment(fragment, 0.0f);
  }

  const unsigned stride = gridDim.z * depth;
  for (unsigned start = blockIdx.z * depth; start < m.cases; start += stride) {
    stage(rows, m, blockIdx.y * tile, start);
    stage(columns, m, blockIdx.x * tile, start);
    __syncthreads();  // each warp reads what all the warps have staged
    for (int c = 0; c < depth; c += edge) {
      for (int i = 0; i < fragments; ++i) {
        wmma::load_matrix_sync(left[i], &rows[top + edge * i][c], pitch);
        wmma::load_matrix_sync(right[i], &columns[side + edge * i][c], pitch);
      }
      for (int i = 0; i < fragments; ++i) {
        for (int j = 0; j < fragments; ++j) {
          wmma::mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
        }
      }
    }
    __syncthreads();  // the next round overwrites the panels
  }

  // Only in memory does each sum have a known place.
  for (int i = 0; i < fragments; ++i) {
    for (int j = 0; j < fragments; ++j) {
      float* at = &totals[top + edge * i][side + edge * j];
      wmma::store_matrix_sync(at, sums[i][j], sums_pitch, wmma::mem_row_major);
    }
  }
  __syncthreads();  // each thread reads what other warps have stored
  for (unsigned i = threadIdx.x; i < tile * tile; i += block_size) {
    const unsigned row = blockIdx.y * tile + i / tile;
    const unsigned column = blockIdx.x * tile + i % tile;
    if (row < m.variables && column <= row) {
      atomicAdd(&gram[row * m.variables + column], totals[i / tile][i % tile]);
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

}  // namespace

void half_gram(const __half* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  const std::size_t bytes = sizeof(float) * variables * variables;
  CUDA_CHECK(cudaMemsetAsync(gram, 0, bytes, stream));
  if (cases == 0) return;

  // Enough shares of the cases to fill the card.
  const std::size_t across = ceil_div(variables, tile);
  const std::size_t count = across * (across + 1) / 2;
  const std::size_t wanted =
      ceil_div(blocks_per_multiprocessor * multiprocessor_count(), count);
  const std::size_t shares = min(wanted, ceil_div(cases, depth));
  const Matrix m{x, static_cast<unsigned>(cases),
                 static_cast<unsigned>(variables)};
  tiles<<<dim3(across, across, shares), block_size, 0, stream>>>(m, gram);
  const dim3 square(16, 16);
  const unsigned blocks = ceil_div(variables, square.x);
  mirror<<<dim3(blocks, blocks), square, 0, stream>>>(gram, variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
