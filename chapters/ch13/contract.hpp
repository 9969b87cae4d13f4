/// \file
/// Chapter 13: Hopper's tensor copies, clusters and `wgmma`.
///
/// - The code is compiled for `sm_90a`. A card that is not an H100 or an H200
///   leaves these exercises to the simulator.
/// - The pointers are device pointers. Matrices are stored row by row. The
///   output holds garbage on entry, and overlaps no input.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - The code must be *capturable* in a graph: it may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` and a memset are fine.
/// - Your own kernels do the work: not cuBLAS, CUB, Thrust or the CPU.
/// - Calls never overlap, and a call frees whatever it allocates. A block may
///   use 227 KB of shared memory.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

namespace workbook {

/// Sets `out[c * rows + r]` to `in[r * columns + c]`.
///
/// `rows` and `columns` are multiples of 4, from 0 to 2^20, and their product
/// is at most 2^30. The pointers are aligned to 16 bytes.
///
/// Technique: only tensor copies touch `in` and `out`.
///
/// Speed: at least half as fast as a copy, with sides of 8,192.
void tma_transpose(const float* in, float* out, int rows, int columns,
                   cudaStream_t stream);

/// Chapter 8's softmax, with its values, its alignment and its accuracy.
///
/// `rows` is from 0 to 2^20, and `columns` from 0 to 2^17. Their product is at
/// most 2^32.
///
/// Technique, in rows of 2^17 columns: one launch, which loads each value of
/// `in` once. Its accesses are coalesced. The blocks of a row share their
/// results through distributed shared memory.
///
/// Speed: at least 40% of the speed of a copy, in rows of 2^17 columns.
void cluster_softmax(const float* in, float* out, int rows, int columns,
                     cudaStream_t stream);

/// Chapter 10's mma_matmul(), with its sizes, its alignment and its accuracy,
/// but not its technique.
///
/// Technique: `wgmma` computes the products. Only tensor copies read A and B,
/// and a warp that does not multiply starts them.
///
/// Speed: at least 40% of the speed of cuBLAS, with sides of 4,096.
void hopper_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                   int k, cudaStream_t stream);

/// Chapter 10's fast_attention(), with its sizes, its alignment and its
/// accuracy. This exercise is optional.
///
/// Technique: that of fast_attention(), and `wgmma` computes both products.
/// Only tensor copies read K and V, and a warp that does not multiply starts
/// them.
///
/// Speed: at least 40% of cuBLAS's multiply-adds per second, with a `length` of
/// 4,096 and a `width` of 128. With the mask, half the products count.
void hopper_attention(const __half* q, const __half* k, const __half* v,
                      __half* out, int heads, int length, int width,
                      bool causal, cudaStream_t stream);

}  // namespace workbook
