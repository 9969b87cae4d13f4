/// \file
/// Chapter 1: what a kernel launch costs.
///
/// Every function here must free or destroy all the memory, events, streams and
/// graphs that it creates, and none of the caller's, so do not call
/// `cudaDeviceReset`. `stream` is never the default stream, and does not wait
/// for it. Counts of repeats, rounds and replays are at least 1.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace workbook {

/// Puts some work on the stream that it is given, which may be any stream, and
/// returns without waiting.
using Work = std::function<void(cudaStream_t)>;

/// Returns `a + b`, computed by a kernel and brought back from the GPU.
/// The sum fits in an `int`.
int first_launch(int a, int b);

/// Returns the mean time that the GPU spends on one call of `work`, in
/// microseconds, over `repeats` calls on `stream`.
///
/// The first call may be far slower than the rest, so make at least one more
/// call beforehand and leave it out of the mean. The result may be off by 20%.
///
/// Technique: the time comes from CUDA events, not from a clock on the host.
double time_per_call(const Work& work, int repeats, cudaStream_t stream);

/// Applies `rounds` rounds of xorshift32 to each of `n` values, in place. One
/// round is `x ^= x << 13; x ^= x >> 17; x ^= x << 5;`.
///
/// `host_values` is in host memory, pageable or pinned, and holds the results
/// when the function returns. `n` is from 0 to 2^30. A kernel does the rounds.
///
/// Technique: one copy to the device and one back, whatever the number of
/// rounds.
///
/// Speed: with its copies, faster than one CPU core at 256 rounds.
void scramble(std::uint32_t* host_values, std::size_t n, int rounds);

/// Makes the effect of `work` happen `per_graph * replays` times on `stream`,
/// while calling `work` exactly `per_graph` times. It need not wait for that.
///
/// Technique: captures one graph, instantiates it once, and launches it
/// `replays` times.
///
/// Speed: faster than launching the same small kernels one by one.
void graph_replay(const Work& work, int per_graph, int replays,
                  cudaStream_t stream);

}  // namespace workbook
