/// \file
/// Chapter 3: the dot product, by reduction.
///
/// Each function sets `*result` to the sum of `a[i] * b[i]` for `i` below `n`.
///
/// - The pointers are device pointers, aligned only to their element.
///   `*result` holds garbage on entry.
/// - `n` may be 0, which gives 0. It is at most 2^30.
/// - Sum in any order, in the precision of the arguments or better. The error
///   may be 2^-12 of the sum of `|a[i] * b[i]|` for `float`, and 2^-40 of it
///   for `double`. If the inputs are integers, and the type can hold the sum of
///   their products' magnitudes exactly, the sum must be exact.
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
/// - Speed is measured on aligned arrays that are far larger than the cache.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace workbook {

/// The size of `scratch`: device memory for your own use during one call. It is
/// aligned to 256 bytes, and holds garbage on entry.
inline constexpr std::size_t scratch_bytes = std::size_t{1} << 20;

/// The simplest way: one atomic per element is fine. `n` is at most 2^16.
void atomic_dot(const float* a, const float* b, float* result, std::size_t n,
                cudaStream_t stream);

/// Sums each block's products by a tree in shared memory.
///
/// Technique: blocks of `block_size` threads, a power of two from 32 to 1024.
/// The threads of a block add its partial sums together through shared memory.
/// One thread may not add them all, and the threads may not each use an atomic.
/// A block makes at most one atomic on global memory. A kernel that only clears
/// the result or finishes the sum may have any launch shape.
///
/// Speed: faster than one CPU core.
void tree_dot(const float* a, const float* b, float* result, std::size_t n,
              int block_size, cudaStream_t stream);

/// Sums as fast as memory allows. It must be capturable.
///
/// Technique: warps sum by shuffles. When `a` and `b` are both multiples of 16,
/// threads read 16 bytes at a time, except for the last few elements.
///
/// Speed: faster than one CPU core, and at least half as fast as cuBLAS.
void fast_dot(const float* a, const float* b, float* result, std::size_t n,
              void* scratch, cudaStream_t stream);

/// The same, for `double`.
void fast_dot(const double* a, const double* b, double* result, std::size_t n,
              void* scratch, cudaStream_t stream);

/// Gives the same bits every time that it is called with the same arguments on
/// the same card, whatever order the blocks and warps run in. It must be
/// capturable.
///
/// Speed: faster than one CPU core, and at least half as fast as cuBLAS.
void repeatable_dot(const float* a, const float* b, float* result,
                    std::size_t n, void* scratch, cudaStream_t stream);

}  // namespace workbook
