/// \file
/// Chapter 8: keeping the card busy.
///
/// Your own kernels do the work: not CUB, Thrust or the CPU. Calls never
/// overlap, and a call frees or destroys whatever it creates.
///
/// The softmax of a row replaces each value `x` by `exp(x)`, divided by the sum
/// of `exp` over the row. For both functions that compute it:
///
/// - `in` and `out` are device pointers, aligned only to a `float`, and do not
///   overlap. Element `(r, c)` is at `r * columns + c`. `out` holds garbage on
///   entry.
/// - `rows` is from 0 to 2^30, and `columns` from 0 to 2^20. Their product is
///   at most 2^32.
/// - A value is from -10,000 to 10,000, or is -infinity, whose result is 0.
///   Every row has at least one finite value.
/// - A result may be off by 2^-9 of its right value, plus 10^-30. `__expf` is
///   accurate enough.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - The code must be *capturable* in a graph: it may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
/// - Speed is measured on aligned arrays of about 2^25 values.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace workbook {

/// Sets each row of `out` to the softmax of that row of `in`.
///
/// Technique: one launch. In rows of 1,024 columns, the accesses to `in` and
/// `out` are coalesced.
///
/// Speed: faster than one CPU core, in rows of 1,000 columns.
void softmax(const float* in, float* out, int rows, int columns,
             cudaStream_t stream);

/// The same, with as little use of global memory as you can.
///
/// Technique: each value of `in` is loaded once if `columns` is at most 4,096,
/// and otherwise at most twice. Each result is stored once, and no other array
/// of that size is written. In rows of 1,024 columns, the accesses to `in` and
/// `out` are coalesced.
///
/// Speed: faster than one CPU core. At least 0.4 times as fast as a copy of
/// `in` to `out` in rows of 32 and of 1,000 columns, and 0.25 times in rows of
/// 50,257.
void fast_softmax(const float* in, float* out, int rows, int columns,
                  cudaStream_t stream);

/// Applies `rounds` rounds of xorshift32 to each of `n` values, in place. One
/// round is `x ^= x << 13; x ^= x >> 17; x ^= x << 5;`.
///
/// `host_pinned` is in pinned host memory, and holds the results when the
/// function returns. `n` is from 0 to 2^30, and `rounds` is at least 1.
///
/// Technique: the values go to the device and back by copies. From `n` = 2^22
/// up, copies and kernels overlap. That is judged on an ideal card, which runs
/// one copy in, one kernel and one copy out at a time, and needs the same total
/// time for each of those three stages. On that card, a copy must be running
/// during at least 40% of the kernels' time.
///
/// Speed: at least 1.1 times as fast as one copy in, one kernel and one copy
/// out, with 2^26 values and 256 rounds.
void streamed_scramble(std::uint32_t* host_pinned, std::size_t n, int rounds);

}  // namespace workbook
