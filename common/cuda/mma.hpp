/// \file
/// `mma.sync` and `ldmatrix`, which a whole warp calls. They need `sm_80`.
///
/// A *fragment* is a small matrix that is spread over a warp's registers. It is
/// made of 8 × 8 matrices. Of each, a lane holds one pair of neighbours: those
/// in row `lane / 4`, from column `lane % 4 * 2`. So a *quad* of four lanes
/// holds a row.
#pragma once

#include "common/cuda/numbers.hpp"
#include "common/cuda/shared.hpp"

namespace workbook {

/// 16 × 16 halves of A: the top left matrix, the bottom left, the top right and
/// the bottom right.
using FragmentA = uint4;

/// 8 × 16 halves of B, whose rows run along k: the left matrix and the right.
using FragmentB = uint2;

/// 16 × 8 sums: the pair from the top matrix, then the pair from the bottom.
using Sums = float[4];

/// The row of this lane's element `i` of a fragment of sums.
__device__ inline int row_of_sum(int i) {
  return threadIdx.x % 32 / 4 + i / 2 * 8;
}

/// Its column.
__device__ inline int column_of_sum(int i) {
  return threadIdx.x % 4 * 2 + i % 2;
}

/// sums += A × Bᵀ.
__device__ inline void mma(Sums& sums, FragmentA a, FragmentB b) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

/// Loads four 8 × 8 matrices of halves from shared memory. Lanes 0 to 7 point
/// at the rows of the first, lanes 8 to 15 at those of the second, and so on.
__device__ inline uint4 load_matrices(const void* row) {
  uint4 pairs;
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w)
      : "r"(shared_address(row))
      : "memory");
  return pairs;
}

/// The same, but each matrix is transposed.
__device__ inline uint4 load_transposed_matrices(const void* row) {
  uint4 pairs;
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w)
      : "r"(shared_address(row))
      : "memory");
  return pairs;
}

/// The opposite of load_matrices(). It needs `sm_90`.
__device__ inline void store_matrices(void* row, uint4 pairs) {
  asm volatile(
      "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
      :
      : "r"(shared_address(row)), "r"(pairs.x), "r"(pairs.y), "r"(pairs.z),
        "r"(pairs.w)
      : "memory");
}

/// Rounds two fragments of sums, side by side, to 16 × 16 halves. No value has
/// to move to another lane.
__device__ inline FragmentA round_sums(const Sums& left, const Sums& right) {
  return {round_pair(left[0], left[1]), round_pair(left[2], left[3]),
          round_pair(right[0], right[1]), round_pair(right[2], right[3])};
}

}  // namespace workbook
