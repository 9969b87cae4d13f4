// Counts what the blocks of a sample do, line by line.
#pragma once

#include <map>

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/profile_records.hpp"
#include "common/simulator/isa/decoder/module.hpp"
#include "common/simulator/plugins/probe/block_cache.hpp"
#include "common/simulator/plugins/probe/loops.hpp"
#include "common/simulator/plugins/probe/warp_clock.hpp"

namespace profile {

struct BlockTally {
  std::uint64_t number;
  BlockCache cache;
  std::vector<Counts> lines = {};
  std::map<std::uint64_t, double> atomic_cycles = {};  // by the addresses that share a queue
  double cycles = 0;
  std::uint64_t steps = 0;  // the statements that were really run

  double instructions() const;
};

class Meter : public sim::Observer {
 public:
  Meter(const DeviceSpec& gpu, const sim::Grid& grid);

  // In the order in which their blocks started.
  std::deque<BlockTally>& tallies() { return tallies_; }
  std::uint64_t steps() const { return steps_; }
  std::uint64_t steps_of_latest_block() const { return latest_->steps; }
  // Once the blocks that have started will run no further.
  void end_blocks();

  // With no counts: those are in the tallies.
  const std::vector<Line>& lines() const { return lines_; }
  bool has_skipped_loops() const { return has_skipped_loops_; }

  // For the instructions that are added to the kernel. Of the path's lanes, `active` pass the
  // guard.
  void step(sim::Warp& warp, sim::Lanes active, const Cost& cost, std::size_t first_register);
  void access_local(const sim::Warp& warp, int different_addresses);
  void begin_turn(sim::Warp& warp, sim::Lanes lanes, std::size_t loop, const sim::BankSizes& rows);
  LoopWatch& watch(const sim::Warp& warp, std::size_t loop);

  void on_block_start(const sim::BlockStart& start) override;
  void on_access(const sim::Access& access) override;
  void on_barrier(const sim::Barrier& barrier) override;
  void on_matrix_call(const sim::MatrixCall& call) override;

 private:
  struct Stretch {  // of turns that stand for many
    double earlier_weight;
    double cycles;
    double position;
  };
  struct WarpState {
    WarpClock clock;
    double position = 0;  // see BlockCache
    double weight = 1;
    std::vector<Stretch> stretches;
    std::map<std::size_t, LoopWatch> loops;
    std::vector<std::uint64_t> wide_loads;  // see joins_wide_load()
  };

  struct ResidentBlock {
    BlockTally* tally = nullptr;
    std::vector<WarpState> warps;
  };

  static void end_block(const ResidentBlock& block);
  void count_steps(std::size_t slot, std::uint64_t steps);
  WarpState& state_of(const sim::Warp& warp);
  std::size_t line_of(const sim::Site& site);
  Counts& counts_in(std::size_t slot, std::size_t line);
  void keep_if_most_wasteful(const sim::Access& access, double waste);

  // These return the latency.
  double access_shared(const sim::Access& access, const RequestShape& shape, Counts& counts);
  double access_global(const sim::Access& access, std::span<const std::uint64_t> addresses,
                       const RequestShape& shape, Counts& counts);
  void queue_atomics(const sim::Access& access, std::span<const std::uint64_t> addresses,
                     Counts& counts);
  bool joins_wide_load(const sim::Access& access);

  const DeviceSpec& gpu_;
  BlockCache::Reach reach_;
  std::size_t warps_in_block_;
  std::deque<BlockTally> tallies_;
  std::deque<ResidentBlock> blocks_;    // by slot
  const BlockTally* latest_ = nullptr;  // to start or to run
  std::uint64_t steps_ = 0;
  std::vector<Line> lines_;
  std::vector<double> wastes_;  // of each line's request
  std::map<sim::Trace, std::size_t> line_by_trace_;
  std::vector<std::size_t> line_by_site_;  // from 1
  bool has_skipped_loops_ = false;

  // The statement that is running.
  const Cost* cost_ = nullptr;
  std::size_t first_register_ = 0;
  std::size_t line_ = 0;
  WarpState* warp_ = nullptr;
};

// Decodes a kernel again, with instructions that report to the meter.
// For a copy of the process: the kernel is never freed. It has the arguments of `original`.
sim::Kernel& instrumented(sim::Module& module, std::string_view symbol, const sim::Kernel& original,
                          Meter& meter, bool skips_loops);

}  // namespace profile
