// Counts what the blocks of a sample do, line by line.
#pragma once

#include <map>

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/profile_records.hpp"
#include "common/simulator/isa/decoder/module.hpp"
#include "common/simulator/plugins/probe/block_cache.hpp"
#include "common/simulator/plugins/probe/block_history.hpp"
#include "common/simulator/plugins/probe/handovers.hpp"
#include "common/simulator/plugins/probe/loops.hpp"
#include "common/simulator/plugins/probe/warp_clock.hpp"

namespace profile {

struct BlockTally {
  std::uint64_t number;
  BlockCache cache;
  std::vector<Counts> lines = {};
  std::map<std::uint64_t, double> atomic_cycles = {};  // by the addresses that share a queue
  // What reads cost L2, by buffer and line.
  std::map<std::pair<const sim::Region*, std::size_t>, double> l2_cost_of_reads = {};
  Cycles cycles = {};
  std::uint64_t steps = 0;  // the statements that were really run
  bool has_written = false;

  double instructions() const;
};

// Whether no loop may be skipped, since its warps or its blocks count each other's turns.
bool is_run_in_full(const sim::Grid& grid);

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
  BlockTimeline timeline() const { return history_.timeline(); }  // of the first block
  bool has_skipped_loops() const { return has_skipped_loops_; }
  double cycles_to_issue(const Cost& cost) const;
  double l1_bytes() const { return l1_bytes_; }  // what shared memory leaves

  bool has_loaded_loops = false;
  Handovers handovers;

  // For the instructions that are added to the kernel. Of the path's lanes, `active` pass the
  // guard.
  void step(sim::Warp& warp, sim::Lanes active, const Cost& cost, std::size_t first_register,
            double cycles_to_issue);
  void access_local(int different_addresses);
  void begin_turn(sim::Warp& warp, sim::Lanes lanes, std::size_t loop, const sim::BankSizes& rows);
  LoopWatch& watch(const sim::Warp& warp, std::size_t loop);

  void on_block_start(const sim::BlockStart& start) override;
  void on_access(const sim::Access& access) override;
  void on_barrier(const sim::Barrier& barrier) override;
  void on_matrix_call(const sim::MatrixCall& call) override;
  void on_async_start(const sim::AsyncWork& work) override;
  void on_async_end(const sim::AsyncEnd& end) override;
  void on_named_barrier(const sim::NamedBarrier& event) override;

 private:
  struct Stretch {  // of turns that stand for many
    double earlier_weight;
    Cycles cycles;
    double position;
  };
  struct WarpState {
    WarpClock clock;
    double position = 0;  // see BlockCache
    double weight = 1;
    std::size_t line = 0;  // of its latest statement
    std::vector<Stretch> stretches;
    std::map<std::size_t, LoopWatch> loops;
    std::vector<std::uint64_t> wide_loads;  // see joins_wide_load()
    std::set<sim::Address> hoisted_loads;   // by their first lanes
  };

  // Counting runs of a statement, and pricing them when the block ends, is several times quicker.
  struct Runs {
    double warps = 0;
    double lanes = 0;
    double cycles = 0;
  };
  struct Statement {
    const Cost* cost = nullptr;
    std::size_t line = 0;
  };

  struct PhaseTimes {
    Cycles arrived = {};
    Cycles completed = {};
  };

  struct ResidentBlock {
    BlockTally* tally = nullptr;
    std::size_t ordinal = 0;  // of the tally
    std::vector<WarpState> warps = {};
    std::vector<Runs> runs = {};  // by site
    std::map<sim::Address, PhaseTimes> barriers = {};
    Cycles copier_is_free = {};
    std::array<Cycles, 4> tensor_core_is_free = {};
  };

  void end_block(const ResidentBlock& block);
  void count_steps(std::size_t slot, std::uint64_t steps);
  WarpState& state_of(const sim::Warp& warp);
  std::size_t line_of(const sim::Site& site, const Cost& cost);
  Counts& counts_in(BlockTally& tally, std::size_t line);
  void keep_if_most_wasteful(const sim::Access& access, double waste);

  // These are in meter_async.cpp.
  void multiply();
  void access_asynchronously(const sim::Access& access);
  void wait(const sim::Actor& who, Cycles until);

  // These return the latency.
  double access_shared(const sim::Access& access, const RequestShape& shape, Counts& counts);
  Cycles access_global(const sim::Access& access, std::span<const std::uint64_t> addresses,
                       const RequestShape& shape, Counts& counts);
  void queue_atomics(const sim::Access& access, std::span<const std::uint64_t> addresses,
                     Counts& counts);
  bool joins_wide_load(const sim::Access& access);

  const DeviceSpec& gpu_;
  double l1_bytes_;
  BlockCache::Reach reach_;
  std::size_t warps_in_block_;
  std::deque<BlockTally> tallies_;
  std::deque<ResidentBlock> blocks_;    // by slot
  const BlockTally* latest_ = nullptr;  // to start or to run
  std::uint64_t steps_ = 0;
  std::vector<Line> lines_;
  std::vector<double> wastes_;  // of each line's request
  std::map<sim::Trace, std::size_t> line_by_trace_;
  std::vector<Statement> statements_;  // by site
  bool has_skipped_loops_ = false;

  bool follows_named_barriers_;  // a warp that skips turns of a loop would leave the others behind
  std::map<std::uint64_t, std::pair<Cycles, Cycles>> in_flight_;  // by id: the start and the end
  BlockHistory history_;

  // The statement that is running.
  sim::AsyncWork product_;
  bool is_polling_ = false;
  const Cost* cost_ = nullptr;
  std::size_t first_register_ = 0;
  std::size_t line_ = 0;
  sim::Warp* running_ = nullptr;
  ResidentBlock* block_ = nullptr;
  WarpState* warp_ = nullptr;
};

// Decodes a kernel again, with instructions that report to the meter.
// For a copy of the process: the kernel is never freed. It has the arguments of `original`.
sim::Kernel& instrumented(sim::Module& module, std::string_view symbol, const sim::Kernel& original,
                          Meter& meter, bool skips_loops);

}  // namespace profile
