// An allocation or a variable: where it is, and what to call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/simulator/include/trace.hpp"

namespace sim {

using Address = std::uint64_t;

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}
inline void* as_pointer(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

enum class Space { device, constant, pinned, managed, shared, local, parameter };

struct ArrayShape {
  std::size_t element_size = 0;           // 0 if unknown
  std::vector<std::size_t> extents = {};  // of a declared array
  bool is_scalar = false;
};

class PeriodicContents;

struct Region {
  Space space = Space::device;
  std::string name = {};
  Address start = 0;
  std::size_t size = 0;

  // A byte's position counts from `base`, in the allocation or in a block's shared memory.
  Address base = 0;
  std::size_t capacity = 0;    // the positions that there are
  std::byte* bytes = nullptr;  // at position 0; null where each block or thread has its own
  std::size_t id = 0;          // small, and different for each region of a Memory

  ArrayShape shape = {};
  Trace origin = {};    // where it was allocated
  Trace disposal = {};  // where it was freed
  bool starts_initialised = false;
  bool is_stream_ordered = false;  // from cudaMallocAsync
  bool is_registered = false;      // the program's own memory, given to cudaHostRegister
  bool is_from_kernel = false;     // from malloc in a kernel
  bool is_variable = false;        // declared __device__, __managed__ or __constant__
  bool is_described = false;       // see describe()
  int garbage_byte = -1;           // see fill_with_garbage()
  bool freed = false;
  std::shared_ptr<PeriodicContents> contents = {};  // see fill_on_demand()
  std::size_t declared_alignment = 0;               // if a card promises no more than that; else 0

  bool holds(Address address, std::size_t count) const {
    return !freed && count <= size && address - start <= size - count;
  }
  std::size_t position(Address address) const { return address - base; }
  bool is_on_host() const { return space == Space::pinned || space == Space::managed; }

  // Whether the name can take a subscript, as a phrase cannot.
  bool is_named_as_in_code() const { return name.find(' ') == std::string::npos; }
  // "a[3]", "a[4] to a[7]", "tile[2][5]", or "byte 12 of a" where the elements are unknown.
  std::string spell(Address address, std::size_t count) const;
  // "5 elements", "32 by 33 elements" or "20 bytes".
  std::string extent() const;
};

// "1 element", "2 elements".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace sim
