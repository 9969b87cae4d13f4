// A block computes one 64 by 64 tile of the lower triangle over a share of the
// cases. Each of its four warps keeps a quarter of the tile, in four fragments.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int block_size = 128;
constexpr int tile = 64;
constexpr int depth = 64;  // the cases that are staged at a time
constexpr int pack = 8;    // the halves in 16 bytes
// The padding puts neighbouring rows in different banks, and is a whole pack,
// so that every row stays aligned.
constexpr int pitch = depth + pack;
constexpr int sums_pitch = tile + 4;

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
  if (misalignment(m.x, 16) == 0 && m.cases % pack == 0) {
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
  __shared__ __align__(32) __half rows[tile][pitch];
  __shared__ __align__(32) __half columns[tile][pitch];
  __shared__ __align__(32) float totals[tile][sums_pitch];
  const unsigned top = threadIdx.x / 32 / 2 * 32;  // of this warp's quarter
  const unsigned side = threadIdx.x / 32 % 2 * 32;

  // A panel has a row for each variable. As A it is read row by row, and as B
  // column by column, which transposes it.
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> left[2];
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> right[2];
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
  for (auto& fragment : sums) wmma::fill_fragment(fragment, 0.0f);

  const unsigned stride = gridDim.z * depth;
  for (unsigned start = blockIdx.z * depth; start < m.cases; start += stride) {
    stage(rows, m, blockIdx.y * tile, start);
    stage(columns, m, blockIdx.x * tile, start);
    __syncthreads();  // each warp reads what all the warps have staged
    for (int c = 0; c < depth; c += 16) {
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(left[i], &rows[top + 16 * i][c], pitch);
        wmma::load_matrix_sync(right[i], &columns[side + 16 * i][c], pitch);
      }
      for (int i = 0; i < 4; ++i) {
        wmma::mma_sync(sums[i], left[i / 2], right[i % 2], sums[i]);
      }
    }
    __syncthreads();  // the next round overwrites the panels
  }

  // Only in memory does each sum have a known place.
  for (int i = 0; i < 4; ++i) {
    float* corner = &totals[top + i / 2 * 16][side + i % 2 * 16];
    wmma::store_matrix_sync(corner, sums[i], sums_pitch, wmma::mem_row_major);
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

  // Enough shares of the cases for about six blocks on each multiprocessor.
  const std::size_t across = ceil_div(variables, tile);
  const std::size_t count = across * (across + 1) / 2;
  const std::size_t wanted = ceil_div(6 * multiprocessor_count(), count);
  const std::size_t shares = min(wanted, ceil_div(cases, depth));
  const Matrix m{x, static_cast<unsigned>(cases),
                 static_cast<unsigned>(variables)};
  tiles<<<dim3(across, across, shares), block_size, 0, stream>>>(m, gram);
  const unsigned blocks = ceil_div(variables, 16);
  mirror<<<dim3(blocks, blocks), dim3(16, 16), 0, stream>>>(gram, variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
