#include "common/simulator/include/traffic.hpp"

#include "common/simulator/include/bank_passes.hpp"
#include "common/simulator/include/request_shape.hpp"

namespace sim {

void Traffic::on_access(const Access& access) {
  if (access.kind.update != AccessKind::Update::none || access.kind.completes_async_copy) return;
  // Only threads meet the banks, and a multicast reads its source once.
  if (access.work != nullptr && (access.region->space == Space::shared || access.work->is_repeat))
    return;
  AccessSite& total = total_for(access);
  total.is_tensor_copy = access.work != nullptr && access.work->swizzle != 0;
  ++total.requests;
  total.lanes += std::popcount(access.lanes);
  if (total.is_shared) {
    const hardware::BankPasses passes = hardware::bank_passes(access);
    total.cost += passes.taken;
    total.ideal += passes.ideal;
    return;
  }
  PerLane<Address> room;
  const hardware::RequestShape shape(access.sorted_addresses(room), static_cast<int>(access.width));
  total.cost += shape.sectors;
  total.ideal += shape.sectors_for_words();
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
