#include "common/simulator/include/traffic.hpp"

#include <algorithm>

namespace sim {
namespace {

constexpr std::size_t words_per_sector = 8;
constexpr std::size_t banks = 32;

struct Footprint {
  std::size_t words = 0;
  std::size_t sectors = 0;
  std::array<std::size_t, banks> words_in_bank = {};
};

Footprint footprint_of(const Access& access) {
  PerLane<Address> addresses;
  auto* end = addresses.begin();
  for (const int lane : EachLane{access.lanes}) *end++ = access.addresses[lane];
  std::sort(addresses.begin(), end);

  Footprint footprint;
  Address previous = 0;
  for (const Address address : std::span(addresses.begin(), end)) {
    const Address last = (address + access.width - 1) / 4;
    for (Address word = std::max(address / 4, previous + 1); word <= last; previous = word++) {
      ++footprint.words;
      ++footprint.words_in_bank[word % banks];
      footprint.sectors += word / words_per_sector != previous / words_per_sector ? 1 : 0;
    }
  }
  return footprint;
}

}  // namespace

void Traffic::on_access(const Access& access) {
  if (access.kind.update != AccessKind::Update::none || access.kind.completes_async_copy) return;
  const Footprint footprint = footprint_of(access);
  AccessSite& total = total_for(access);
  const std::size_t capacity = total.is_shared ? banks : words_per_sector;
  ++total.requests;
  total.lanes += std::popcount(access.lanes);
  total.cost += total.is_shared ? std::ranges::max(footprint.words_in_bank) : footprint.sectors;
  total.ideal += (footprint.words + capacity - 1) / capacity;
}

AccessSite& Traffic::total_for(const Access& access) {
  AccessSite*& total = by_instruction_[{access.by.site, access.region}];
  if (total != nullptr && total->width == access.width && total->is_store == access.kind.writes)
    return *total;
  total = &by_place_[{access.by.site->trace, access.region, access.kind.writes, access.width}];
  if (total->requests == 0) {
    *total = {access.by.trace(), access.region->name, access.region->space == Space::shared,
              access.kind.writes, access.width};
  }
  return *total;
}

std::vector<AccessSite> Traffic::sites() const {
  std::vector<AccessSite> result;
  result.reserve(by_place_.size());
  for (const auto& [place, total] : by_place_) result.push_back(total);
  return result;
}

}  // namespace sim
