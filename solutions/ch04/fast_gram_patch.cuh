// Steps 3 and 4 of fast_gram: multiply, and add the sums to the result.
#pragma once

#include "fast_gram_stage.cuh"

namespace workbook::gram_steps {

// The values of one case in this thread's rows and columns.
template <typename P>
struct alignas(float4) Factors {
  float left[P::rows];
  float right[P::columns];

  // Reads case `c` of those that this thread's team takes from the stage.
  __device__ Factors(const Stage<P>& stage, int c) {
    const float4* line = stage.lines[P::team() * P::team_depth + c];
    for (int q = 0; q < P::rows / quad_size; ++q) {
      reinterpret_cast<float4*>(left)[q] = line[P::ty() + q * P::down];
    }
    line += Stage<P>::column_quads;
    for (int q = 0; q < P::columns / quad_size; ++q) {
      reinterpret_cast<float4*>(right)[q] = line[P::tx() + q * P::across];
    }
  }
};

template <typename P>
class Patch {
 public:
  // Step 3. The order goes down one column and up the next, so each product
  // shares a factor with the one before. The multiprocessor keeps that factor
  // in a small cache, and reads one register fewer.
  __device__ void multiply(const Factors<P>& factors) {
#pragma unroll
    for (int j = 0; j < P::columns; ++j) {
#pragma unroll
      for (int k = 0; k < P::rows; ++k) {
        const int i = j % 2 == 0 ? k : P::rows - 1 - k;
        if (P::needs(i, j)) sums_[i][j] += factors.left[i] * factors.right[j];
      }
    }
  }

  // Step 4. Other blocks add their shares of the cases to the same entries.
  __device__ void add_to(float* gram, unsigned variables, Corner corner) const {
#pragma unroll
    for (int i = 0; i < P::rows; ++i) {
      const unsigned row = corner.row + P::ty() + i * P::down;
      sum_over_teams(i, [&](unsigned j, float sum) {
        const unsigned column = corner.column + P::tx() + j * P::across;
        if (row < variables && (!P::diagonal || column <= row)) {
          atomicAdd(gram + row * variables + column, sum);
        }
      });
    }
  }

 private:
  // Has one team call use(j, sum) for each sum in row `i` of the patch. The
  // teams meet in shared memory first, which saves atomics.
  template <typename Use>
  __device__ void sum_over_teams(int i, Use use) const {
    if constexpr (P::teams == 1) {
      for (int j = 0; j < P::columns; ++j) use(j, sums_[i][j]);
    } else {
      __shared__ float parts[P::columns][block_size];
      for (int j = 0; j < P::columns; ++j) {
        if (P::needs(i, j)) parts[j][threadIdx.x] = sums_[i][j];
      }
      __syncthreads();  // each team reads what the others wrote
      const unsigned member = threadIdx.x % P::team_size;
#pragma unroll 1
      for (int j = P::team(); j < P::columns && P::needs(i, j); j += P::teams) {
        float sum = 0;
        for (int t = 0; t < block_size; t += P::team_size) {
          sum += parts[j][t + member];
        }
        use(j, sum);
      }
      __syncthreads();  // and must finish before the next row overwrites it
    }
  }

  float sums_[P::rows][P::columns] = {};
};

}  // namespace workbook::gram_steps
