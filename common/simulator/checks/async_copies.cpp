#include "common/simulator/checks/async_copies.hpp"

#include "common/simulator/engine/block.hpp"

namespace sim {
namespace {

// The lane of the copy whose range, at `starts`, shares a byte with the lane's access.
std::optional<int> overlapping_lane(const PendingCopy& copy, const PerLane<Address>& starts,
                                    const Access& access, int lane) {
  const Address address = access.addresses[lane];
  for (const int own : EachLane{copy.lanes}) {
    if (address < starts[own] + copy.width && starts[own] < address + access.width) return own;
  }
  return std::nullopt;
}

struct CopyOfLane {
  const Warp* warp = nullptr;
  const PendingCopy* copy = nullptr;
  int lane = 0;
};

// The one that is yet to land where the lane reads.
CopyOfLane copy_to(Block& block, const Access& access, int lane) {
  for (const Warp& warp : block.warps()) {
    for (const PendingCopy& copy : warp.pending_copies) {
      if (const auto owner = overlapping_lane(copy, copy.targets, access, lane))
        return {&warp, &copy, *owner};
    }
  }
  return {};
}

}  // namespace

void CopySources::on_access(const Access& access) {
  if (access.kind.feeds_async_copy && (access.work != nullptr || access.kind.is_of_mbarrier))
    return;
  if (!access.kind.feeds_async_copy && (sources_.empty() || access.changed == 0)) return;
  const bool is_source = std::ranges::count(sources_, access.region) > 0;
  if (access.kind.feeds_async_copy && !is_source) sources_.push_back(access.region);
  if (access.kind.feeds_async_copy || !is_source) return;
  for (const Warp& warp : context_.running->block().warps()) {
    for (const PendingCopy& copy : warp.pending_copies) {
      for (const int lane : EachLane{access.changed}) {
        const std::optional<int> reader = overlapping_lane(copy, copy.sources, access, lane);
        if (!reader || !reporter_.is_first(Code::copy_in_flight, access.by.site)) continue;
        const Actor copier{access.by.operation, 0, access.by.block, warp.index(), copy.site};
        reporter_.report(diagnose({Problem::source_written,
                                   {access.by.who(lane, Deed::writes), copier.who(*reader)},
                                   {{*access.region, access.addresses[lane], access.width}}},
                                  access.by.trace(), {copier.trace()}));
      }
    }
  }
}

Note note_on_early_read(Warp& warp, const Access& access, int lane) {
  const auto [copier, copy, owner] = copy_to(warp.block(), access, lane);
  return copy == nullptr                  ? Note::none
         : has(copy->tied, owner)         ? Note::copy_is_tied_to_barrier
         : copier->latest_wait != nullptr ? Note::wait_leaves_copy_out
         : copier == &warp                ? Note::copy_is_not_awaited
                                          : Note::none;
}

void blame_wait(Warp& warp, const Access& access, int lane, Reporter& reporter) {
  const CopyOfLane source = copy_to(warp.block(), access, lane);
  const auto is_same_batch = [&](const PendingCopy& own) {
    return has(own.lanes, lane) && own.groups[lane] == source.copy->groups[source.lane];
  };
  if (source.copy == nullptr || std::ranges::none_of(warp.pending_copies, is_same_batch)) return;
  std::vector<Trace> others;
  for (const Site* site : {warp.latest_wait, warp.latest_commit}) {
    if (site != nullptr) others.push_back(site->trace);
  }
  Diagnostic cause = diagnose({Problem::copy_in_flight,
                               {access.by.who(lane, Deed::reads)},
                               {{*access.region, access.addresses[lane], access.width}}},
                              access.by.trace(), others, note_on_early_read(warp, access, lane));
  cause.severity = Severity::hazard;
  for (const Code code : {Code::race_in_block, Code::race_in_warp})
    reporter.report_instead(code, access.by.trace(), cause);
}

}  // namespace sim
