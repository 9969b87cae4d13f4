// The layout of the device's addresses.
//
// Device memory has addresses that mean nothing to the host, as on a real card. That leaves room to
// put each allocation and each variable far from the next, so an address that has run off the end
// of one still says which one it came from.
#pragma once

#include "common/simulator/include/region.hpp"

namespace sim::addresses {

// A function's address is this plus its number.
inline constexpr Address functions = Address{0x0e} << 40;

// An address in the shared state space is an offset from here. Each variable has a slot.
inline constexpr Address shared = Address{0x0f} << 40;
inline constexpr int shared_slot_bits = 21;
inline constexpr std::size_t most_ranks = 17;  // one more than a cluster can have
inline bool is_shared(Address address) { return address >> 32 == shared >> 32; }

// Each allocation has one or more slots.
inline constexpr Address device = Address{0x10} << 40;
inline constexpr int device_slot_bits = 28;
inline constexpr std::size_t device_slots = 1 << 18;
inline bool is_device(Address address) {
  return (address - device) >> device_slot_bits < device_slots;
}

// A local address holds the number of its variable, where its call's frame starts in the thread's
// stack, and an offset in that frame.
inline constexpr std::size_t most_local_variables = 1 << 16;
inline constexpr std::size_t stack_bytes = 1 << 20;
inline constexpr Address local_bias = 1 << 23;  // keeps a negative index out of the other fields
inline bool is_local(Address address) { return address >> 60 == 4; }
inline Address local(std::size_t variable, std::size_t offset) {
  return (Address{4} << 60 | Address{variable} << 44) + local_bias + offset;
}
inline Address in_frame(std::size_t frame) { return Address{frame} << 24; }
inline std::size_t frame_of(Address address) { return address >> 24 & (stack_bytes - 1); }
inline std::size_t offset_of(Address address) { return (address & 0xffffff) - local_bias; }
inline std::size_t variable_of(Address address) { return address >> 44 & 0xffff; }

}  // namespace sim::addresses
