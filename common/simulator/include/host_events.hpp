// What the hooks in host code see, and whom they tell.
#pragma once

#include <variant>

#include "common/simulator/include/region.hpp"

namespace sim {

struct AddressRange {
  Address start = 0;
  Address end = 0;

  std::size_t bytes() const { return end - start; }
  bool holds(Address address) const { return address >= start && address < end; }
};

namespace host {

// Nearly all that host code does is of no interest, and the hooks learn so from this, with no call.
struct Filter {
  static constexpr AddressRange device{Address{0x10} << 40, Address{0x50} << 40};
  AddressRange mapped;  // around all pinned and managed memory
  bool is_capturing = false;
};

// A place is the same for all events of one piece of code.
struct Access {
  Address address;
  std::size_t bytes;
  bool writes;
  const void* place;
};

struct BadIndex {
  std::int32_t index;
  const char* array_type;
  const void* place;
};

struct Swap {
  Address address;
};

// The address has been read many times in a row.
struct Poll {
  Address address;
};

struct Free {
  const void* start;
  std::size_t bytes;
};

using Event = std::variant<Access, BadIndex, Swap, Poll, Free>;

// The simulator defines these three. So does a process that links api/host_hooks.cpp alone, and
// passes on what it sees.
const Filter& filter();
void tell(const Event& event);
// Counts work that host code has done.
void spend(std::uint64_t work);

}  // namespace host
}  // namespace sim
