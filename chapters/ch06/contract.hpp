/// \file
/// Chapter 6: stencils and convolution.
///
/// Each function computes every element from its neighbours.
///
/// - An image is stored row by row: column `x` of row `y` is at
///   `y * width + x`. `width` and `height` are from 0 to 32,768.
/// - An index outside an array is *clamped*: it stands for the nearest one
///   inside. In an image, the row and the column are each clamped.
/// - Except for `host_weights`, the pointers are device pointers, aligned only
///   to a `float`. The arrays do not overlap, and `out` holds garbage on entry.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - Your own kernels do the work: not a library, and not the CPU.
/// - Inputs and weights are below 10^18 in magnitude, so no sum overflows.
/// - A call frees or destroys whatever it creates.
/// - Code that must be *capturable* in a graph may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace workbook {

/// The largest radius that `smooth` is given.
inline constexpr int most_smooth_radius = 32;

/// The largest radius that `convolve` is given.
inline constexpr int most_convolve_radius = 4;

/// Sets `out[i]` to the mean of the `2 * radius + 1` values from
/// `in[i - radius]` to `in[i + radius]`. At the ends, clamping makes the first
/// or the last value count several times. `n` is from 0 to 2^30, and `radius`
/// from 0 to 32. The error may be 2^-14 of the largest magnitude in `in`.
///
/// Technique: a block loads a tile and its halo into shared memory, and its
/// threads find their neighbours there. So even at radius 32, no more than
/// `4 * n` values of a long vector are loaded from global memory.
///
/// Speed: faster than one CPU core.
void smooth(const float* in, float* out, std::size_t n, int radius,
            cudaStream_t stream);

/// Sets each pixel of `out` to a weighted sum of the square of `in` around it.
/// `radius` is from 0 to 4, and the square's `side` is `2 * radius + 1`. The
/// weights are stored row by row, and are not flipped: for `r` and `c` below
/// `side`, `host_weights[r * side + c]` multiplies the pixel in row
/// `y + r - radius` and column `x + c - radius`. The error may be 2^-16 of the
/// largest magnitude in `in`, times the sum of the weights' magnitudes.
///
/// `host_weights` is exactly `side * side` values in ordinary host memory,
/// which is not pinned.
///
/// - The caller may change or free them as soon as you return, and may call
///   again with other weights before the GPU has begun your first call's work.
/// - The work of two calls never runs at the same time: they are on one stream,
///   or the caller waits between them. So all calls may share one
///   `__constant__` array, though kernel arguments are safer.
/// - The function must be capturable. A caller who captures it leaves
///   `host_weights` unchanged for as long as the graph is used.
///
/// Technique: at radius 4, a large image takes no more than 32 loads of `in`
/// per pixel, where the simplest kernel takes 81. A tile in shared memory does
/// that, and so do several outputs per thread.
///
/// Speed: faster than one CPU core. At radius 2, on an image that is larger
/// than the cache, at least a third as fast as `cudaMemcpyAsync` copies it
/// within the device.
void convolve(const float* in, float* out, int width, int height,
              const float* host_weights, int radius, cudaStream_t stream);

/// Lets heat spread through `plate` for `steps` steps, from 0 to 100,000. In a
/// step, the cells of the first and last row and column keep their values. Each
/// interior cell becomes the mean of the four that were above, below, left and
/// right of it *before* the step.
///
/// The result ends in `plate`, whether `steps` is odd or even. `spare` has the
/// same size, holds garbage on entry, and may be left holding anything. Each
/// step may add an error of 2^-20 of the largest magnitude in `plate` on entry.
///
/// Speed: faster than one CPU core.
void heat(float* plate, float* spare, int width, int height, int steps,
          cudaStream_t stream);

}  // namespace workbook
