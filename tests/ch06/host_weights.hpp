// The ordinary host memory that convolve is given.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <span>

namespace ch06 {

// Copies the weights to just before a page that cannot be read, so that reading too many is a crash
// and not luck. The next call uses the same memory.
inline std::span<float> lend(std::span<const float> weights) {
  static float* const end = [] {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    void* start = mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, page, PROT_READ | PROT_WRITE) != 0)
      throw std::bad_alloc();
    return reinterpret_cast<float*>(static_cast<char*>(start) + page);
  }();
  const std::span lent(end - weights.size(), end);
  std::ranges::copy(weights, lent.begin());
  return lent;
}

}  // namespace ch06
