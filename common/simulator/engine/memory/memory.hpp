// The allocations that the host and all blocks share.
#pragma once

#include <deque>
#include <map>

#include "common/simulator/engine/memory/addresses.hpp"
#include "common/simulator/include/host_process.hpp"

namespace sim {

// As any kind of float this is NaN, so it spoils every sum that it reaches. No memset makes it, so
// an output that it has reached does not look unwritten.
inline constexpr std::uint64_t poison_bits = 0xfffbffda'fffbffda;

inline std::byte poison_byte(std::size_t position) {
  return std::byte(poison_bits >> position % 8 * 8);
}

class Memory {
 public:
  Memory() : slots_(addresses::device_slots) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  // The bytes are NaN: poison on the host, and otherwise all 0xff. Null if this machine has no
  // room.
  Region* allocate(Space space, std::size_t bytes, std::string name);
  // From now on a large allocation is zeros that cost nothing until used, and is never given back.
  // One of up to `dense_bytes` is expected to be used in full.
  void only_reserve(std::size_t dense_bytes) { dense_bytes_ = dense_bytes; }
  bool only_reserves() const { return dense_bytes_ != 0; }
  // Makes the program's own memory a pinned region.
  Region& adopt(void* start, std::size_t bytes, std::string name);
  // The region stays, marked as freed, so that a stale pointer is recognised.
  void release(Region& region);

  // The region that `address` is in or near, or null.
  Region* find(Address address) const {
    if (addresses::is_device(address)) {
      const std::size_t slot = (address - addresses::device) >> addresses::device_slot_bits;
      return slots_[slot] != nullptr ? slots_[slot] : nearest_to(slot);
    }
    return may_be_on_host(address) ? find_on_host(address) : nullptr;
  }
  Region* find(const void* pointer) const { return find(address_of(pointer)); }

  bool may_be_on_host(Address address) const {
    return address >= host_start_ && address < host_end_;
  }
  std::pair<Address, Address> host_bounds() const { return {host_start_, host_end_}; }
  // A pinned or managed region that shares a byte with the range, or null.
  Region* overlapping(Address start, std::size_t bytes) const;

  std::size_t bytes_in_use() const { return in_use_; }

  HostProcess* host = &own_process_;

 private:
  Region* nearest_to(std::size_t slot) const;
  Region* find_on_host(Address address) const;
  Region& add(Region region);
  void add_on_host(Region& region);
  bool place_on_device(Region& region);

  HostProcess own_process_;
  std::deque<Region> regions_;
  std::vector<Region*> slots_;
  std::size_t next_slot_ = addresses::device_slots;
  std::size_t laps_ = 0;
  std::map<Address, Region*> on_host_;  // by the end of their reach
  Address host_start_ = UINT64_MAX;
  Address host_end_ = 0;
  std::size_t in_use_ = 0;
  std::size_t dense_bytes_ = 0;  // 0 unless it only reserves
};

}  // namespace sim
