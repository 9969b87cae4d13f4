// A launch policy says which blocks of a launch run, in what order, and when to stop.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace sim {

class Module;
struct Grid;

// What the scheduler is told. As it stands, every block runs, in an order drawn from the seed.
struct Schedule {
  enum class Order {
    shuffled,
    ends_first,  // the first block, the last, and then the rest shuffled
    descending,
    ascending  // from first_block
  };
  // What is done when the resident blocks only wait, and more blocks do not help.
  enum class Stall {
    prove_deadlock,
    prove_if_all_started,  // since a block that is left out might have let them go on
    stop                   // at once, with no report. Warps then take equal turns, in their order.
  };

  bool is_skipped = false;
  Order order = Order::shuffled;
  std::uint64_t first_block = 0;
  std::uint64_t most_blocks = UINT64_MAX;
  std::uint64_t fewest_resident_at_first = 3;
  std::uint64_t most_resident_at_first = UINT64_MAX;
  std::uint64_t most_resident = UINT64_MAX;  // the card may hold fewer
  Stall stall = Stall::prove_deadlock;
  // Unless this is 0, two blocks are held up, and a warp that counts its polls runs alone for up to
  // this many.
  std::uint64_t starvation = 0;
  // Empty means always.
  std::function<bool()> may_start_block = {};
  std::function<bool()> may_go_on = {};
};

// A kernel that has its arguments, and is about to run.
struct PendingLaunch {
  const Grid& grid;
  Module& module;
  std::string_view symbol;
};

class LaunchPolicy {
 public:
  LaunchPolicy() = default;
  LaunchPolicy(const LaunchPolicy&) = delete;
  LaunchPolicy& operator=(const LaunchPolicy&) = delete;
  virtual ~LaunchPolicy() = default;

  // Each policy amends the schedule in turn, in the order in which they were added.
  virtual void plan(const PendingLaunch& launch, Schedule& schedule) = 0;
  // A launch has run, but some of its blocks have not finished or have not started.
  virtual void on_unfinished() {}
  // Whether a copy, a fill or a library's call of this much work is made. It cannot be made in
  // part.
  virtual bool allows(std::uint64_t /*work*/) { return true; }
};

}  // namespace sim
