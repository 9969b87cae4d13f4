// Everything that a kernel may touch lies in one arena, each region between two unused gaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "common/simulator/runtime/order.hpp"
#include "common/simulator/simulator.hpp"

namespace sim {

// As floats or as a double this is NaN, so it spoils every sum that it reaches. No memset makes it,
// so an output that it has reached does not look unwritten.
inline constexpr std::uint64_t poison_bits = 0xfffbadba'fffbadba;

inline void poison(char* start, std::size_t bytes) {
  for (char* byte = start; byte < start + bytes; ++byte) {
    *byte = static_cast<char>(poison_bits >> reinterpret_cast<std::uintptr_t>(byte) % 8 * 8);
  }
}

enum class Space { device, shared, pinned, managed };

// The latest accesses to one 4-byte word.
struct History {
  Access write;
  std::array<Access, 2> reads;
};

struct Region {
  Space space;
  std::string name;
  char* allocation;  // what cudaMalloc returned; describe() may narrow the rest
  std::size_t allocated;
  char* start;
  std::size_t size;
  std::size_t element_size = 0;           // 0 if unknown
  std::vector<std::size_t> extents = {};  // of a declared array
  bool is_scalar = false;
  bool is_bare_symbol = false;  // a __device__ variable whose address the host has not asked for
  History* history = nullptr;
  bool starts_initialised = false;
  int garbage_byte = -1;  // see fill_with_garbage
  bool freed = false;
  BufferUse use = {};

  bool holds(const char* address, std::size_t bytes) const {
    return !freed && address >= start && bytes <= size &&
           static_cast<std::size_t>(address - start) <= size - bytes;
  }
  History& history_of(const char* address) const { return history[(address - allocation) / 4]; }

  // "a[3]", "a[4] to a[7]", "tile[2][5]", or "byte 12 of a" where the elements are unknown.
  std::string spell(const char* address, std::size_t bytes) const;
  // "5 elements", "32 by 33 elements" or "20 bytes".
  std::string extent() const;
};

inline constexpr std::size_t arena_size = std::size_t{32} << 30;
inline constexpr std::size_t gap_size = 64 << 10;
extern char* arena;
extern std::array<Region*, arena_size / gap_size> region_by_slot;

// The region that `address` is in or near, or null.
inline Region* region_at(const volatile void* address) {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(arena);
  return offset < arena_size ? region_by_slot[offset / gap_size] : nullptr;
}

// Under nvcc, &variable in host code is a host pointer. Here it is the device's, so that mistake is
// told by its lack of cudaGetSymbolAddress. Returns what is wrong with `pointer`, or nothing.
std::string bare_symbol_problem(const void* pointer);

// A region's addresses are never used again, so that a stale pointer is recognised.
Region& allocate(Space space, std::size_t bytes, std::string name);
void release(Region& region);

const std::vector<Region*>& live_regions();

// Address space that takes up memory only where it is touched.
void* reserve(std::size_t bytes);

}  // namespace sim
