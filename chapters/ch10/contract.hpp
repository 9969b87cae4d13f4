/// \file
/// Chapter 10: attention.
///
/// The inputs and the outputs are halves, and the sums are floats.
///
/// - The pointers are device pointers, aligned to 16 bytes. Matrices are stored
///   row by row. The output holds garbage on entry, and overlaps no input. No
///   array has more than 2^30 elements.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - The code must be *capturable* in a graph: it may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
/// - Your own kernels do the work: not cuBLAS, CUB, Thrust or the CPU.
/// - Inputs are finite, results fit in halves, and calls never overlap. A call
///   frees whatever it allocates.
/// - A block may use 99 KB of shared memory, which every card from `sm_80` has.
///   An older card leaves an answer that needs `sm_80` to the simulator.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

namespace workbook {

/// C = A × Bᵀ. A is `m` × `k`, B is `n` × `k`, and C is `m` × `n`, so that
/// `c[i * n + j]` is the sum over `t` of `a[i * k + t] * b[j * k + t]`.
///
/// `m` is from 0 to 2^20. `n` and `k` are multiples of 8, from 0 to 2^15. If
/// `k` is 0, C is all zeros.
///
/// Sum in floats, as accurately as chapter 9 requires, and round each sum to a
/// half only when you store it.
///
/// Technique: the tensor cores compute the products, and shared memory has no
/// bank conflicts. With sides of 256, an element of A or B is loaded from
/// global memory at most 4 times on average.
///
/// Speed: at least a quarter as fast as cuBLAS, with sides of 4,096.
void mma_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                int k, cudaStream_t stream);

/// For each head, out = softmax(Q × Kᵀ / √width) × V, with the softmax taken
/// along each row. If `causal`, query `i` sees only the keys 0 to `i`.
///
/// All four arrays are `heads` × `length` × `width`. `width` is 64 or 128,
/// `length` is from 0 to 2^16, and `heads` from 0 to 2^23. A scaled score is
/// from -10,000 to 10,000.
///
/// An element of `out` is a weighted mean of a column of V. Its error may be
/// 2^-8 of the same mean of that column's magnitudes. Large scores are less
/// exact in a float, so that share grows by 2^-16 times the largest score's
/// size, taken with the magnitudes of Q and K. You may scale Q first, and round
/// the result to halves. Beyond that, each weight and each element may be off
/// by 2^-24, the smallest half, where the row's largest weight counts as 1.
///
/// Technique: the scores are never stored in global memory.
///
/// Speed: faster than one CPU core.
void attention(const __half* q, const __half* k, const __half* v, __half* out,
               int heads, int length, int width, bool causal,
               cudaStream_t stream);

/// The same, on the tensor cores. The weights may be rounded to halves before
/// they multiply V.
///
/// Technique: the scores are never stored in global memory, and the tensor
/// cores compute both products. A causal call skips the tiles in which every
/// score is masked: with a `length` of 512, the tensor cores do at most 80% as
/// many multiply-adds as with no mask.
///
/// Speed: at least 15% of cuBLAS's multiply-adds per second, with a `length` of
/// 4,096 and a `width` of 128.
void fast_attention(const __half* q, const __half* k, const __half* v,
                    __half* out, int heads, int length, int width, bool causal,
                    cudaStream_t stream);

}  // namespace workbook
