// A warp's access to memory: finds where the lanes' addresses lead, and tells the observers.
#pragma once

#include <span>

#include "common/simulator/engine/block.hpp"

namespace sim {

// Lanes whose addresses are all good, and in one region.
struct Part {
  const Region* region = nullptr;
  Lanes lanes = 0;
  Access::Pattern pattern = Access::Pattern::scattered;
  std::byte* memory = nullptr;  // the region's position 0; null for local memory
  Block* home = nullptr;        // whose shared memory it is, if it is any
};

class WarpAccess {
 public:
  // The site is the present instruction's, unless one is given.
  WarpAccess(Warp& warp, const AccessKind& kind, std::uint32_t width, const Site* site = nullptr)
      : warp_(warp), kind_(kind), width_(width), site_(site) {}
  WarpAccess(Warp& warp, const AccessKind& kind, std::uint32_t width, const AsyncWork& work)
      : warp_(warp), kind_(kind), width_(width), work_(&work) {}

  // Takes some of the lanes out of `left`. The part has no region if those lanes are out of bounds,
  // which has been reported. Throws KernelStopped after an access that would stop a card.
  // Addresses in another block of the cluster are changed to what they are in that block.
  Part take_part(Lanes& left);

  // The region that the address is in or near, or null.
  const Region* find(Address address);

  std::byte* pointer(const Part& part, int lane) const {
    return part.memory + part.region->position(addresses[lane]);
  }
  std::size_t place_in_stack(int lane) const {
    const Address address = addresses[lane];
    return addresses::frame_of(address) + addresses::offset_of(address);
  }

  // Call this once the part's bytes have been read or written.
  void tell(const Part& part, Lanes changed = 0) { tell(part, changed, kind_); }
  void tell(const Part& part, Lanes changed, const AccessKind& kind);

  // For values that do not lie in rows of cells. `values` has `stride` bytes for each lane.
  void load(Lanes lanes, void* values, std::size_t stride);
  void store(Lanes lanes, const void* values, std::size_t stride);

  alignas(64) PerLane<Address> addresses;

 private:
  Actor actor() const;
  Part take_remote_part(Lanes& left);
  bool is_good(const Region* region, int lane) const;
  void reject(const Region* region, int lane);

  Warp& warp_;
  const AccessKind& kind_;
  std::uint32_t width_;
  const Site* site_ = nullptr;
  const AsyncWork* work_ = nullptr;
};

}  // namespace sim
