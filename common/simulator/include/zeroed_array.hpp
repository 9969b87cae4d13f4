// An array of zeros, whose pages cost nothing until they are touched.
#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace sim {

struct ReturnPages {
  std::size_t mapped_bytes;  // 0 if they are from the heap

  void operator()(void* start) const {
    mapped_bytes == 0 ? std::free(start) : void(munmap(start, mapped_bytes));
  }
};

template <typename T>
using ZeroedArray = std::unique_ptr<T[], ReturnPages>;

// calloc alone would refuse more than the machine has, and a verdict would depend on the machine.
template <typename T>
ZeroedArray<T> zeroed_array(std::size_t count) {
  constexpr std::size_t most_from_heap = 64 << 20;
  const std::size_t mapped_bytes = count * sizeof(T) > most_from_heap ? count * sizeof(T) : 0;
  void* start = mapped_bytes == 0 ? std::calloc(count, sizeof(T))
                                  : mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == nullptr || start == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<T*>(start), {mapped_bytes}};
}

}  // namespace sim
