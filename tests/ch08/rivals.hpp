// Scrambling with no overlap. The kernel's launcher is weak, because only the programs that time it
// link it.
#pragma once

#include <cstdint>

#include "common/cuda/device_buffer.hpp"

namespace ch08 {

[[gnu::weak]] void scramble_on_device(std::uint32_t* values, std::size_t n, int rounds,
                                      cudaStream_t stream);

inline void scramble_in_turn(std::uint32_t* host_pinned, std::size_t n, int rounds) {
  const workbook::DeviceBuffer<std::uint32_t> values(n);
  CUDA_CHECK(cudaMemcpy(values.data(), host_pinned, values.bytes(), cudaMemcpyHostToDevice));
  scramble_on_device(values.data(), n, rounds, nullptr);
  CUDA_CHECK(cudaMemcpy(host_pinned, values.data(), values.bytes(), cudaMemcpyDeviceToHost));
}

}  // namespace ch08
