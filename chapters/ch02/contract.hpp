/// \file
/// Chapter 2: vector add and block sizes.
///
/// Each function sets `out[i] = a[i] + b[i]` for every `i` below `n`.
///
/// - The pointers are device pointers, aligned only to their element. `out`
///   overlaps neither input, and holds garbage on entry.
/// - `n` may be 0. It is at most 2^30 unless the function says otherwise.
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

/// Adds with one thread per element.
///
/// Technique: blocks of `block_size` threads, which is from 1 to 1024, and at
/// least `n` threads in all, which share the work.
///
/// Speed: faster than one CPU core.
void vector_add(const float* a, const float* b, float* out, std::size_t n,
                int block_size, cudaStream_t stream);

/// Adds with a grid of a given shape, however large `n` is. `n` may
/// exceed 2^32, and so may the number of threads in the grid.
///
/// Technique: one launch of exactly `grid_size` blocks of `block_size` threads.
/// Both are from 1 up to CUDA's limits, and `n` = 0 needs no launch. Accesses
/// are coalesced, and each element is written once.
///
/// Speed: faster than one CPU core.
void grid_stride_add(const float* a, const float* b, float* out, std::size_t n,
                     int grid_size, int block_size, cudaStream_t stream);

/// The same, for `double`.
void grid_stride_add(const double* a, const double* b, double* out,
                     std::size_t n, int grid_size, int block_size,
                     cudaStream_t stream);

/// Adds as fast as memory allows, with a launch shape of your choosing. It must
/// be capturable.
///
/// Technique: when all three pointers are multiples of 16, threads read and
/// write 16 bytes at a time, except for the last few elements.
///
/// Speed: faster than one CPU core, and at least half as fast as CUB's
/// `DeviceTransform`.
void fast_add(const float* a, const float* b, float* out, std::size_t n,
              cudaStream_t stream);

/// The same, for `double`.
void fast_add(const double* a, const double* b, double* out, std::size_t n,
              cudaStream_t stream);

}  // namespace workbook
