#include "common/simulator/include/observer.hpp"

#include <algorithm>

namespace sim {

uint3 unflatten(std::uint64_t number, dim3 shape) {
  return {static_cast<unsigned>(number % shape.x),
          static_cast<unsigned>(number / shape.x % shape.y),
          static_cast<unsigned>(number / shape.x / shape.y)};
}

Participant Operation::who(std::uint64_t block_number, int thread, Deed deed) const {
  if (kernel.empty()) return whole(deed);
  return {deed, name, {{grid, block, block_number, thread}}};
}

Trace Actor::trace() const {
  Trace whole = site->trace;
  whole.insert(whole.end(), operation->origin.begin(), operation->origin.end());
  return whole;
}

std::span<const Address> Access::sorted_addresses(PerLane<Address>& room) const {
  auto* end = room.begin();
  for (const int lane : EachLane{lanes}) *end++ = addresses[lane];
  if (pattern == Pattern::scattered) std::sort(room.begin(), end);
  return {room.begin(), end};
}

bool is_in_cooperative_groups(const Site* site) {
  return site != nullptr && !site->trace.empty() && site->trace[0].file != nullptr &&
         std::string_view(site->trace[0].file).find("/include/cooperative_groups") !=
             std::string_view::npos;
}

}  // namespace sim
