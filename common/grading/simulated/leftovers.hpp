// Suspects a __device__ variable that a kernel reads with an earlier case's value still in it.
// The calls of one case may pass values on.
#pragma once

#include <algorithm>
#include <set>
#include <span>

#include "common/grading/report.hpp"
#include "common/simulator/include/wording.hpp"

namespace grading {

class Leftovers : public sim::Observer {
 public:
  void begin_case() {
    stale_ = written_;
    // A counter that its kernel puts back to 0 is as good as new.
    std::erase_if(stale_, [](const sim::Region* variable) {
      return std::ranges::all_of(std::span(variable->bytes, variable->size),
                                 [](std::byte byte) { return byte == std::byte{0}; });
    });
  }

  void on_access(const sim::Access& access) override {
    const sim::Region& region = *access.region;
    if (!region.is_variable) return;
    if (access.kind.writes) written_.insert(&region);
    if (stale_.erase(&region) == 0 || !access.kind.reads) return;
    const int lane = sim::first_of(access.lanes);
    suspect({topic::left_over,
             account_of(access.by.who(lane, access.kind.deed()),
                        {region, access.addresses[lane], access.width}) +
                 ", which still holds what an earlier call left in it",
             access.by.trace()});
  }

  void on_transfer(const sim::Transfer& transfer) override {
    if (transfer.writes) stale_.erase(transfer.region);
  }

 private:
  std::set<const sim::Region*> written_;  // by kernels
  std::set<const sim::Region*> stale_;    // and not yet touched in this case
};

}  // namespace grading
