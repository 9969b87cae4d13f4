// Reports two accesses to the same byte, at least one a write, where neither happens before the
// other and they are not both atomic.
//
// Each access is compared with the few earlier ones that the Shadow keeps for its word. Whether one
// of those happens before it is asked of the Timeline if it belongs to another operation, and of
// the block's BlockClock if it belongs to the same kernel.
#pragma once

#include "common/simulator/checks/races/async_proxy.hpp"
#include "common/simulator/checks/races/cluster_lifetimes.hpp"
#include "common/simulator/include/diagnostic.hpp"

namespace sim {

class Races : public Observer {
 public:
  // A sample's arrays are too large to shadow. So it follows only shared memory, and the first line
  // of each copy.
  enum class Extent { whole, sample };

  explicit Races(Reporter& reporter, Extent extent = Extent::whole)
      : extent_(extent), reporter_(reporter), reports_(reporter, timeline_) {}

  void judge_reads_by(ReadJudge judge) { reports_.is_harmless = std::move(judge); }

  void on_enqueue(const Operation& operation) override;
  void on_start(const Operation& operation) override;
  void on_end(const Operation& operation) override;
  void on_block_start(const BlockStart& start) override;
  void on_block_end(const BlockEnd& end) override;
  void on_async_start(const AsyncWork& work) override { async_proxy_.start_work(work); }
  void on_async_end(const AsyncEnd& end) override { async_proxy_.end_work(end); }

  void on_access(const Access& access) override;
  void on_transfer(const Transfer& transfer) override;
  void on_host_access(const HostAccess& access) override;
  void on_host_swap(const HostSwap& swap) override;
  void on_free(const Region& region) override;

  void on_fence(const Fence& fence) override;
  void on_barrier(const Barrier& barrier) override;
  void on_named_barrier(const NamedBarrier& event) override;
  void on_warp_call(const WarpCall& call) override;

 private:
  // The times of a kernel that the next in its stream may overlap.
  struct Period {
    Time start = 0;
    Time end = 0;
  };

  Shadow& shadow_of(const Region& region);
  void touch_shared(ResidentBlock& block, const Access& access, Stamp stamp);
  void find_early_accesses(BlockClock& clock, const Access& access);
  void find_cas_loads(ResidentBlock& block, const Access& access, Strength strength);
  void synchronise(BlockClock& clock, const Access& access, Strength strength);
  void touch_range(const Region& region, Address start, std::size_t bytes, bool writes,
                   const Site* site);

  Extent extent_;
  Reporter& reporter_;
  Timeline timeline_;
  Releases releases_;
  RaceReports reports_;
  Signals signals_;
  std::vector<const Region*> written_;  // by the present kernel
  RecentLoad latest_host_load_;
  ResidentBlocks blocks_;
  std::vector<std::unique_ptr<Shadow>> shadows_;  // by region
  AsyncProxy async_proxy_{reporter_, reports_, releases_, blocks_};
  ClusterLifetimes lifetimes_{reporter_, releases_, blocks_};
  std::map<std::size_t, Period> latest_kernels_;  // by stream, until the host may have waited
  Period earlier_grid_;                           // of the present kernel, if that may start early
};

}  // namespace sim
