/// \file
/// Chapter 13: Hopper's tensor copies, clusters and `wgmma`.
///
/// - The code is compiled for `sm_90a`, by CUDA 12.8 or later. Any other card
/// leaves these exercises to
///   the simulator.
/// - The pointers are device pointers. Matrices are stored row by row. The
///   output holds garbage on entry, and overlaps no input.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - The code must be *capturable* in a graph: it may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`.
/// - Your own kernels do the work: not cuBLAS, CUB, Thrust or the CPU.
/// - Calls never overlap.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

namespace workbook {

/// Sets `out[c * rows + r]` to `in[r * columns + c]`.
///
/// `rows` and `columns` are multiples of 4, from 0 to 2^20, and their product
/// is at most 2^30. The pointers are aligned to 16 bytes.
///
/// Technique: only tensor copies touch global memory, and a barrier counts the
/// bytes that come in.
///
/// Speed: faster than one CPU core, and a share of the speed of a copy.
void tma_transpose(const float* in, float* out, int rows, int columns,
                   cudaStream_t stream);

/// Chapter 8's softmax, with its values, its alignment and its accuracy.
///
/// `rows` is from 0 to 2^20, and `columns` from 0 to 2^17. Their product is at
/// most 2^32.
///
/// Technique: one launch, which loads each value of `in` once. The blocks of a
/// row talk through distributed shared memory.
///
/// Speed: faster than one CPU core, and a share of the speed of a copy, in rows
/// of 2^17 columns.
void cluster_softmax(const float* in, float* out, int rows, int columns,
                     cudaStream_t stream);

/// Chapter 10's mma_matmul(), with its whole contract.
///
/// Technique: a producer warp starts tensor copies, and `wgmma` works out the
/// products.
///
/// Speed: faster than one CPU core, and at least half as fast as cuBLAS.
void hopper_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                   int k, cudaStream_t stream);

/// Chapter 10's fast_attention(), with its whole contract.
///
/// Technique: a producer warp starts tensor copies, and `wgmma` works out both
/// products.
///
/// Speed: faster than one CPU core, and a share of the tensor cores' rate.
void hopper_attention(const __half* q, const __half* k, const __half* v,
                      __half* out, int heads, int length, int width,
                      bool causal, cudaStream_t stream);

}  // namespace workbook
