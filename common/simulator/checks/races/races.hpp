// Reports two accesses to the same byte, at least one a write, where neither happens before the
// other and they are not both atomic.
//
// Each access is compared with the few earlier ones that the Shadow keeps for its word. Whether one
// of those happens before it is asked of the Timeline if it belongs to another operation, and of
// the block's BlockClock if it belongs to the same kernel.
#pragma once

#include "common/simulator/checks/races/block_clock.hpp"
#include "common/simulator/checks/races/race_reports.hpp"
#include "common/simulator/checks/races/read_log.hpp"
#include "common/simulator/include/diagnostic.hpp"

namespace sim {

class Races : public Observer {
 public:
  // A sample's arrays are too large to shadow. So it follows only shared memory, and the first line
  // of each copy.
  enum class Extent { whole, sample };

  explicit Races(Reporter& reporter, Extent extent = Extent::whole)
      : extent_(extent), reports_(reporter, timeline_) {}

  void judge_reads_by(ReadJudge judge) { reports_.is_harmless = std::move(judge); }

  void on_enqueue(const Operation& operation) override { timeline_.enqueue(operation); }
  void on_start(const Operation& operation) override;
  void on_end(const Operation& operation) override;
  void on_block_start(const BlockStart& start) override;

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
  struct Load {
    const Site* site = nullptr;
    Address address = 0;  // of its first lane
  };

  struct ResidentBlock {
    BlockClock clock;
    Shadow shared_memory = {};
    std::size_t shared_bytes = 0;
    ReadLog shared_reads = {};
    // Each warp's latest plain loads, which a compare-and-swap may show to be the first of its
    // loop.
    std::array<std::array<Load, 8>, max_block_size / warp_size> loads = {};
    std::array<std::uint8_t, max_block_size / warp_size> load_count = {};
  };

  Shadow& shadow_of(const Region& region);
  void touch_shared(ResidentBlock& block, const Access& access, Stamp stamp);
  void find_cas_loads(ResidentBlock& block, const Access& access, Strength strength);
  void synchronise(BlockClock& clock, const Access& access, Strength strength);
  void touch_range(const Region& region, Address start, std::size_t bytes, bool writes,
                   const Site* site);

  Extent extent_;
  Timeline timeline_;
  Releases releases_;
  RaceReports reports_;
  Signals signals_;
  std::vector<const Region*> written_;  // by the present kernel
  Load latest_host_load_;
  std::vector<std::unique_ptr<ResidentBlock>> blocks_;  // by slot
  std::vector<std::unique_ptr<Shadow>> shadows_;        // by region
};

}  // namespace sim
