/// \file
/// Chapter 4: the Gram matrix XᵀX.
///
/// X has `cases` rows and `variables` columns, and is stored column by column:
/// `x[v * cases + c]`. Each function sets `gram[i * variables + j]` to the sum
/// over all cases of column `i` times column `j`, for every `i` and `j`: both
/// triangles.
///
/// - The pointers are device pointers, aligned only to a `float`. `gram` holds
///   garbage on entry.
/// - `variables` is at least 1. `cases` may be 0, which gives zeros. Neither
///   array has more than 2^30 elements.
/// - Sum in any order, in `float` or better. Half precision fails, and so does
///   TF32, the tensor cores' `float` with 13 bits dropped. An entry's error may
///   be 2^-12 of the sum of its products' magnitudes. If the inputs are
///   integers, and the magnitudes of the products add up to at most 2^24, the
///   sum must be exact. The two triangles may round differently.
/// - The inputs are random, so roundings mostly cancel, and a running sum
///   of 2^16 terms meets that bound. A running sum of many millions of terms
///   does not.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - Your own kernels do the work: not cuBLAS, CUB, Thrust or the CPU.
/// - Inputs are finite, and calls never overlap. A call frees or destroys
///   whatever it creates.
/// - Code that must be *capturable* in a graph may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
/// - Speed is measured on aligned arrays of tens of megabytes or more.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace workbook {

/// The simplest way. `cases` is at most 2^16.
///
/// Technique: at least one thread per entry of a triangle. The threads share
/// the work.
///
/// Speed: faster than one CPU core, with a few hundred variables.
void naive_gram(const float* x, float* gram, std::size_t cases, int variables,
                cudaStream_t stream);

/// Stages tiles of X in shared memory. `cases` is at most 2^16.
///
/// Technique: reads of X are coalesced, and go through tiles of at least 8
/// variables in shared memory. There are no bank conflicts. The tiles on one
/// side of the diagonal are mirrored from the other, not computed.
///
/// Speed: faster than one CPU core, with a few hundred variables.
void tiled_gram(const float* x, float* gram, std::size_t cases, int variables,
                cudaStream_t stream);

/// For at most 8 variables and very many cases. It must be capturable.
///
/// Technique: X is read once, and the cases are split over several blocks.
///
/// Speed: faster than one CPU core, and at least half as fast as cuBLAS.
void tall_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream);

/// For any shape. It must be capturable.
///
/// Technique: from 128 variables up, each thread keeps a tile of at least 8
/// sums in registers, such as 4 by 2, and the tiles on one side of the diagonal
/// are mirrored, not computed. With only a few variables and thousands of
/// cases, the cases are split over several blocks.
///
/// Speed: faster than one CPU core, and at least a quarter as fast as cuBLAS.
void fast_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream);

}  // namespace workbook
