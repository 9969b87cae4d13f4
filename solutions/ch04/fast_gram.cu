// The Gram matrix, tuned to stand beside cuBLAS. Read the plain answer first:
// solutions/plain/ch04/fast_gram.cu. This one has five steps.
//
//   1. Plan      which sums each thread keeps       fast_gram_plan.cuh
//   2. Stage     a run of cases in shared memory    fast_gram_stage.cuh
//   3. Multiply  its values, in registers           fast_gram_patch.cuh
//   4. Add       the sums to the lower triangle     fast_gram_patch.cuh
//   5. Mirror    that triangle into the upper one   below
#include <algorithm>
#include <cstdint>

#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "fast_gram_patch.cuh"
#include "fast_gram_plan.cuh"
#include "fast_gram_stage.cuh"

namespace workbook {
namespace {

using namespace gram_steps;

// blockIdx.x picks the tile, and blockIdx.y the share of the cases. Everything
// is loaded one turn early: the next run from X while this run is multiplied,
// and the next case from shared memory while this case is.
template <typename P>
__global__ void __launch_bounds__(block_size, P::blocks_per_multiprocessor)
    tiles(Matrix m, float* gram) {
  __shared__ Stage<P> stages[2];
  const Corner corner = find_corner<P>();
  Loader<P> loader(m, corner);
  Patch<P> patch;

  int current = 0;
  loader.fetch();
  loader.store(stages[current]);
  __syncthreads();  // the first stage is full
  Factors<P> factors(stages[current], 0);
  const auto multiply_and_read = [&](int c) {
    const Factors<P> next(stages[current], c);
    patch.multiply(factors);
    factors = next;
  };

  for (bool is_last_run = false; !is_last_run;) {
    is_last_run = !loader.has_more();
    loader.fetch();  // after the last run, it gives zeros that are never used
    // Unrolled in full, this would be over 32 KB of code, and slower.
#pragma unroll 2
    for (int c = 1; c < P::team_depth; ++c) multiply_and_read(c);

    // Slower threads may still be reading this stage, but not the other one:
    // they have all passed a barrier since they last did.
    current = 1 - current;
    loader.store(stages[current]);
    __syncthreads();  // and now it is full
    multiply_and_read(0);
  }
  patch.add_to(gram, m.variables, corner);
}

// Step 5.
__global__ void mirror(float* gram, unsigned variables) {
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < column && column < variables) {
    gram[row * variables + column] = gram[column * variables + row];
  }
}

// Blocks run in waves, a wave being as many as the card holds at once. A wave
// that is partly empty takes as long as a full one, so try several numbers of
// waves, and keep the shares that would finish first.
template <typename P>
unsigned count_shares(std::size_t tile_count, std::size_t cases) {
  constexpr std::size_t most_waves = 32;
  constexpr std::size_t cost_of_a_block = 64;   // to start and end, in cases
  constexpr std::size_t longest_sum = 1 << 16;  // that is accurate in a float
  const std::size_t wave =
      P::blocks_per_multiprocessor * multiprocessor_count();

  std::size_t best = 0;
  std::size_t least_cost = SIZE_MAX;
  for (std::size_t waves = 1; waves <= most_waves; ++waves) {
    const std::size_t shares =
        std::clamp(waves * wave / tile_count, ceil_div(cases, longest_sum),
                   ceil_div(cases, P::depth));
    const std::size_t cost = ceil_div(tile_count * shares, wave) *
                             (cases / shares + cost_of_a_block);
    if (cost < least_cost) {
      least_cost = cost;
      best = shares;
    }
  }
  return best;
}

template <typename P>
void launch(Matrix m, float* gram, cudaStream_t stream) {
  const std::size_t side = ceil_div(m.variables, P::tile);
  const std::size_t count = P::diagonal ? side : side * (side - 1) / 2;
  if (count == 0) return;
  const dim3 grid(count, count_shares<P>(count, m.cases));
  tiles<P><<<grid, block_size, 0, stream>>>(m, gram);
}

}  // namespace

void fast_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  const std::size_t bytes = sizeof(float) * variables * variables;
  CUDA_CHECK(cudaMemsetAsync(gram, 0, bytes, stream));
  if (cases == 0) return;

  const Matrix m{x, static_cast<unsigned>(cases),
                 static_cast<unsigned>(variables)};
  if (variables <= Narrow::tile) {
    launch<Narrow>(m, gram, stream);
  } else if (variables <= Medium::tile) {
    launch<Medium>(m, gram, stream);
  } else {
    launch<OnDiagonal>(m, gram, stream);
    launch<BelowDiagonal>(m, gram, stream);
  }
  constexpr unsigned side = 16;  // of a block of `mirror`
  const unsigned blocks = ceil_div(variables, side);
  mirror<<<dim3(blocks, blocks), dim3(side, side), 0, stream>>>(gram,
                                                                variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
