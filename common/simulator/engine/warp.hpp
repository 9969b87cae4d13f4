// Thirty-two threads, and where each of them is in the code.
//
// Lanes that are at the same place form a path, and run together. Of the paths that can run, the
// one that is deepest in calls and earliest in the code goes first. The decoder lays the code out
// so that this brings lanes back together after a branch. A path that polls in vain gives way to
// the others, so every lane makes progress.
#pragma once

#include <functional>

#include "common/simulator/engine/async_work.hpp"
#include "common/simulator/engine/code.hpp"
#include "common/simulator/engine/context.hpp"
#include "common/simulator/engine/stack.hpp"

namespace sim {

class Block;

// An instruction in which lanes meet. They may come to it on different paths.
struct Collective {
  using Step = std::function<void(Warp&, Lanes)>;

  WarpCall::Kind kind;
  Register<std::uint32_t> mask;
  Step offer = {};   // fills in Warp::offers
  Step finish = {};  // reads those of Warp::partners
};

// A copy that cp.async has started.
struct PendingCopy {
  const Site* site;
  Lanes lanes;
  std::uint32_t width;
  PerLane<Address> sources;
  PerLane<Address> targets;
  PerLane<std::array<std::byte, 16>> values;
  PerLane<std::uint32_t> groups;
  // Those that are tied to an mbarrier, the address of each one's, and its phase at that time.
  Lanes tied = 0;
  PerLane<Address> barriers = {};
  Lanes phases = 0;
};

struct Path {
  enum class State : std::uint8_t { ready, gave_way, at_barrier, at_warp_call };

  Lanes lanes = 0;
  std::uint32_t next = 0;  // instruction
  Call* call = nullptr;
  State state = State::ready;
  std::uint32_t barrier = 0;
  const Collective* collective = nullptr;
  std::uint64_t last_poll = 0;  // a hash of what it polled on its last way round a loop
};

class Warp {
 public:
  Warp(Context& context, Block& block, int index);

  void start(Call& entry, Lanes lanes);
  bool can_run() const { return can_run_; }
  // Runs until every lane waits, something ends the turn, or `loops` backward branches are taken.
  void take_turn(int loops);

  // For instructions.
  void branch(std::uint32_t target, Lanes lanes);
  void call(const DecodedFunction& callee, const Linkage& linkage, Lanes lanes);
  void return_from_call(Lanes lanes);
  void exit(Lanes lanes);
  void meet(const Collective& collective, Lanes lanes);
  void wait_at_barrier(std::uint32_t barrier, Lanes lanes);
  void end_turn() { loops_left_ = 0, limit_ = 0; }
  void note_poll(std::uint64_t hash) { poll_ = (poll_ + hash) * 0x9e3779b97f4a7c15 | 1; }
  [[noreturn]] void trap(int lane, Problem cause, std::string condition = {});
  // For a misuse that a card does not survive.
  [[noreturn]] void fault(const Misuse& misuse, cudaError_t error = cudaErrorIllegalInstruction);

  // For the block and the scheduler.
  void pass_barrier(std::uint32_t barrier);
  void list_waiters(std::vector<Waiter>& waiters, std::optional<std::uint32_t> barrier = {});
  bool polled_in_vain() const { return polled_in_vain_; }
  // libcu++ reads a clock as it waits, so its state never repeats.
  bool has_long_polled_mbarrier() const;
  std::uint64_t hash_of_state() const;

  Context& context() const { return context_; }
  Block& block() const { return block_; }
  int index() const { return index_; }
  Lanes alive() const { return alive_; }
  const Call& present_call() const { return *path_.call; }
  std::uint32_t present_instruction() const { return path_.next - 1; }
  Actor actor() { return actor_at(path_); }
  FixedTrace fixed_trace() const { return trace_of(path_); }

  Registers registers;
  Stack stack;
  PerLane<std::uint64_t> offers = {};
  PerLane<Lanes> partners = {};
  std::vector<PendingCopy> pending_copies;
  PerLane<std::uint32_t> committed_groups = {};
  const Site* latest_commit = nullptr;  // these two are of copies
  const Site* latest_wait = nullptr;
  AsyncState async;
  bool takes_side_steps = false;
  Lanes carries = 0;
  std::uint64_t nanoseconds = 0;

 private:
  // Lanes have met others in a warp call, while those were at another call in the code.
  struct Mismatch {
    Actor by;
    Lanes lanes;
    const Call* other_call;
    std::uint32_t other_next;
    int other_lane;
  };

  bool choose_path();
  void run_path();
  void split_off(Path path);
  void add_path(const Path& path);
  void go_round_loop();
  void make_room(const Call& call);
  void bind(const Call& call);
  Actor actor_at(const Path& path);
  static FixedTrace trace_of(const Path& path);

  void complete_warp_calls();
  void abandon_warp_call();
  void complete_warp_call(Lanes lanes);
  void note_mismatches(Lanes lanes);
  void check_mismatches(Lanes lanes);
  Lanes waiting_with(const Path& path, Lanes mask) const;

  Context& context_;
  Block& block_;
  int index_;
  std::array<std::vector<CacheLine>, register_banks> banks_;

  Path path_;                // the one that is running
  std::uint32_t limit_ = 0;  // it stops on coming to this instruction or a later one
  std::vector<Path> others_;
  Lanes alive_ = 0;
  Lanes in_warp_calls_ = 0;
  std::vector<Mismatch> mismatches_;  // since those lanes last went round a loop
  bool can_run_ = false;
  int loops_left_ = 0;
  std::uint32_t loops_while_others_wait_ = 0;
  std::uint64_t poll_ = 0;
  bool polled_in_vain_ = false;
};

}  // namespace sim
