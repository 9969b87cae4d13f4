// What the instructions that touch memory have in common: an address, and an order.
#pragma once

#include "common/simulator/engine/access.hpp"
#include "common/simulator/isa/instructions/compute.hpp"

namespace sim {

inline constexpr AccessKind reading{.reads = true};
inline constexpr AccessKind writing{.writes = true};

// The steps of an asynchronous copy.
inline constexpr AccessKind copying{
    .reads = true, .is_only_copied = true, .feeds_async_copy = true};
inline constexpr AccessKind departure{.writes = true, .issues_async_copy = true};
inline constexpr AccessKind landing{.writes = true, .completes_async_copy = true};

// "global", "shared" and so on, or nothing for a generic address.
std::string_view state_space_of(Decoder& decoder);

// Takes .volatile, .relaxed, .acquire and the like, the scope, and hints for the caches.
AccessKind access_kind_of(Decoder& decoder, bool reads, bool writes);

// [register + offset], or a variable and an offset.
class AddressOperand {
 public:
  AddressOperand(Decoder& decoder, std::size_t index, std::string_view space);

  void evaluate(const Warp& warp, PerLane<Address>& addresses) const {
    const Address offset = offset_;
    if (is_short_) {
      const Values<u32> base = warp.registers[Register<u32>{base_}];
      for (int lane = 0; lane < warp_size; ++lane) {
        addresses[lane] = addresses::shared + static_cast<u32>(base[lane] + offset);
      }
    } else {
      const Values<u64> base = warp.registers[Register<u64>{base_}];
      for (int lane = 0; lane < warp_size; ++lane) addresses[lane] = base[lane] + offset;
    }
  }

  AddressOperand plus(Address bytes) const {
    AddressOperand further = *this;
    further.offset_ += bytes;
    return further;
  }

 private:
  Row base_;
  Address offset_ = 0;
  bool is_short_ = false;  // 32 bits, in shared memory
};

}  // namespace sim
