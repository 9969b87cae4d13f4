#include "common/simulator/include/observer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sim {
namespace {

std::string coordinates(std::uint64_t number, dim3 shape) {
  const uint3 index = unflatten(number, shape);
  if (shape.z > 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  if (shape.y > 1) return fmt::format("({}, {})", index.x, index.y);
  return std::to_string(index.x);
}

}  // namespace

uint3 unflatten(std::uint64_t number, dim3 shape) {
  return {static_cast<unsigned>(number % shape.x),
          static_cast<unsigned>(number / shape.x % shape.y),
          static_cast<unsigned>(number / shape.x / shape.y)};
}

std::string Operation::who(std::uint64_t block_number, int thread) const {
  if (kernel.empty()) return name;
  return fmt::format("thread {} of block {}", coordinates(thread, block),
                     coordinates(block_number, grid));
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
