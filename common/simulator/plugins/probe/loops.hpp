// Skips the middle of a long loop.
//
// A loop can be skipped if whole numbers decide when it ends, and they do not come from memory. The
// gap between the two sides of each such comparison is watched. If it closes at a steady rate, it
// tells how many turns are left. Every register that has been changing at a steady rate is then
// moved ahead to about the middle, where a few turns are counted for all that are left out, and
// then on to the end.
#pragma once

#include "common/simulator/engine/warp.hpp"
#include "common/simulator/isa/decoder/flow.hpp"

namespace profile {

struct CountedLoop {
  std::size_t first_statement;           // of each turn
  std::vector<std::size_t> comparisons;  // the statements that decide when it ends
};

std::vector<CountedLoop> counted_loops(const sim::ptx::Function& function, const sim::Flow& flow);

// Whether values from memory may decide how long some loop is.
bool has_loaded_loop(const sim::ptx::Function& function, const sim::Flow& flow);

// One warp in one loop.
class LoopWatch {
 public:
  static constexpr int turns_counted = 8;

  enum class Event { none, has_skipped, has_counted };

  sim::PerLane<std::int64_t>& gaps(std::size_t comparison);

  // At the start of each turn. `rows` are those that last from one turn to the next.
  Event begin_turn(sim::Warp& warp, sim::Lanes lanes, const sim::BankSizes& rows);

  // How many turns each one stands for, from has_skipped until has_counted.
  double weight() const { return 1 + static_cast<double>(skipped_) / turns_counted; }

 private:
  struct Comparison {
    sim::PerLane<std::int64_t> gaps = {}, earlier_gaps = {}, rates = {};
  };
  struct Cell {
    std::uint64_t value = 0;
    std::uint64_t rate = 0;
    bool is_steady = true;
  };

  // 0 unless every gap has changed as it did last time.
  std::int64_t turns_left(sim::Lanes lanes);
  void skip(sim::Warp& warp, const sim::BankSizes& rows, std::int64_t turns);
  template <typename Visit>
  void visit_cells(sim::Warp& warp, sim::Lanes lanes, const sim::BankSizes& rows, Visit visit);

  std::vector<Comparison> comparisons_;
  std::vector<Cell> cells_;
  sim::Lanes lanes_ = 0;
  int turns_watched_ = 0;
  int turns_to_count_ = 0;
  std::int64_t skipped_ = 0;
  std::int64_t left_to_skip_ = 0;
};

}  // namespace profile
