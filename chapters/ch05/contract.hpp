/// \file
/// Chapter 5: random numbers with cuRAND.
///
/// Answers are compared with cuRAND's own sequences, number for number.
///
/// - The pointers are device pointers, aligned only to their element. Outputs
///   hold garbage on entry.
/// - A count of values, walkers, steps or samples may be 0. Arrays have at most
///   2^30 elements. Seeds, offsets and subsequences use all their 64 bits.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - The GPU makes the numbers. CUB and Thrust may not be used, and a function
///   frees or destroys whatever it creates. Calls never overlap.
/// - Code that must be *capturable* in a graph may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// The state of one XORWOW generator. `curand_kernel.h` defines it.
using curandState = struct curandStateXORWOW;

namespace workbook {

/// Fills `out` with the `n` uniform values that a new generator of cuRAND's
/// host API gives: XORWOW, with this seed and offset and the default ordering.
///
/// Speed: faster than one CPU core.
void host_uniform(float* out, std::size_t n, std::uint64_t seed,
                  std::uint64_t offset, cudaStream_t stream);

/// The same, for `double`.
void host_uniform(double* out, std::size_t n, std::uint64_t seed,
                  std::uint64_t offset, cudaStream_t stream);

/// Sets `states[w]` to the start of XORWOW subsequence `w` of `seed`, for each
/// walker. It goes in `random_walk.cu`.
void seed_walkers(curandState* states, int walkers, std::uint64_t seed,
                  cudaStream_t stream);

/// Moves each walker from `positions[w]` by `steps` steps. A step takes one
/// `curand()` from `states[w]`, and adds 1 if that is odd and -1 if it is even.
/// Two calls of k steps must equal one call of 2k.
///
/// Speed: faster than one CPU core.
void random_walk(curandState* states, int* positions, int walkers, int steps,
                 cudaStream_t stream);

/// Sets `out[i]` to draw `i` of a Philox subsequence: what the `i`-th call of
/// `curand_uniform` gives, counting from 0, after
/// `curand_init(seed, subsequence, 0, &state)`. It must be capturable.
///
/// Speed: faster than one CPU core, and at least half as fast as cuRAND's host
/// API.
void philox_uniform(float* out, std::size_t n, std::uint64_t seed,
                    std::uint64_t subsequence, cudaStream_t stream);

/// Sets `out[4k]` to `out[4k + 3]` to what the `k`-th call of `curand_normal4`
/// gives from the same start, to within 0.0001, for any `n`. It goes in
/// `philox_uniform.cu`, under the same rules for graphs and speed.
void philox_normal(float* out, std::size_t n, std::uint64_t seed,
                   std::uint64_t subsequence, cudaStream_t stream);

/// Sets `*hits` to the number of samples with x² + y² ≤ 1. Sample `i` takes x
/// and y from uniform draws `2i` and `2i + 1` of Philox subsequence 0. A sample
/// that is within `float` rounding error of the circle may count as a hit or as
/// a miss. `samples` may exceed 2^33. It must be capturable.
///
/// Technique: the samples are never stored.
///
/// Speed: faster than one CPU core, and at least half as fast as generating
/// with cuRAND and then counting with NVIDIA's library.
void monte_carlo_pi(unsigned long long* hits, std::uint64_t samples,
                    std::uint64_t seed, cudaStream_t stream);

}  // namespace workbook
