/// \file
/// Chapter 7: histograms and scans.
///
/// - The pointers are device pointers, aligned only to their element. No two
///   arrays overlap. Outputs hold garbage on entry.
/// - `n` may be 0. It is at most 2^30.
/// - Sums wrap around at 2^32, as `std::uint32_t` does. So every answer is
///   exact, whatever the order of the additions.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - Every function must be capturable in a graph: it may not wait for the GPU,
///   nor call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
/// - Blocks may start in any order, and a small card holds only a few at once.
/// - Your own kernels do the work: not CUB, Thrust or the CPU.
/// - Calls never overlap. A call frees or destroys whatever it creates.
/// - Work is *shared out* if, at n = 2^18, some launch has several blocks, and
///   at least 128 threads use global memory.
/// - Speed is measured on aligned arrays that are larger than the cache.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace workbook {

/// The size of `scratch`: device memory for your own use during one call. It is
/// 64 KB, and 8 bytes more for every 32 elements. It is aligned to 256 bytes,
/// and holds garbage on entry.
constexpr std::size_t scan_scratch_bytes(std::size_t n) {
  return 65536 + n / 32 * 8;
}

/// Sets each of the 256 `bins` to the number of `values` that equal its index.
///
/// Technique: the work is shared out, and `values` is read in a coalesced way.
/// Each block counts in its own private bins, so that at n = 2^22 there is at
/// most one atomic on global memory for every four values.
///
/// Speed: faster than one CPU core, and at least half as fast as CUB, both on
/// random bytes and on bytes that are all equal.
void histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
               cudaStream_t stream);

/// Sets `out[i]` to the sum of the elements from `in[0]` to `in[i]`. Use as
/// many launches as you like.
///
/// Technique: the work is shared out, and is efficient. Kernels load and store
/// at most 10 words of global memory per element, where 3 or 4 are usual.
///
/// Speed: faster than one CPU core.
void scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
          void* scratch, cudaStream_t stream);

/// Copies the values that are greater than `threshold` to the start of `out`,
/// in their order, and sets `*count` to their number. The values and the
/// threshold are finite. `out` has room for `n`, and what it holds after the
/// last one is ignored.
///
/// Technique: the work is shared out.
///
/// Speed: faster than one CPU core, when half of the values are kept.
void compact(const float* in, float* out, std::uint32_t* count, std::size_t n,
             float threshold, void* scratch, cudaStream_t stream);

/// The same sums as `scan`, in one pass over the data. It must finish whatever
/// order its blocks start in.
///
/// Technique: the work is shared out. Each element of `in` is loaded once, and
/// each of `out` is stored once and never loaded. No memory is allocated for a
/// copy of the data.
///
/// Speed: faster than one CPU core, and at least half as fast as CUB.
void fast_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
               void* scratch, cudaStream_t stream);

}  // namespace workbook
