// The same jobs in CUB. Weak, because only the program that runs the speed tests links them.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace ch07 {

[[gnu::weak]] void library_histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
                                     cudaStream_t stream);
[[gnu::weak]] void library_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
                                cudaStream_t stream);
[[gnu::weak]] void library_compact(const float* in, float* out, std::uint32_t* count, std::size_t n,
                                   float threshold, cudaStream_t stream);

}  // namespace ch07
