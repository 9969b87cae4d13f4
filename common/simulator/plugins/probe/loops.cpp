#include "common/simulator/plugins/probe/loops.hpp"

#include <algorithm>
#include <utility>

#include "common/simulator/isa/decoder/uses.hpp"
#include "common/simulator/isa/decoder/values.hpp"

namespace profile {
namespace {

using sim::ptx::Statement;

constexpr int turns_to_watch = 6;  // enough not to mistake a ring of buffers for a counter
constexpr std::int64_t fewest_turns_left = 32;

class ExitFinder {
 public:
  ExitFinder(const sim::ptx::Function& function, const sim::Flow& flow,
             const std::set<std::size_t>& loop)
      : statements_(function.statements) {
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      if (loop.contains(flow.block_of[i])) inside_.insert(i);
    }
    is_loaded_ = sim::computed_from(function, [&](std::size_t i) {
      return inside_.contains(i) && sim::is_load(statements_[i]);
    });
    for (const std::size_t member : loop) {
      const sim::BasicBlock& block = flow.blocks[member];
      if (block.first == block.end) continue;
      const Statement& last = statements_[block.end - 1];
      const auto stays = [&](std::size_t next) { return loop.contains(next); };
      if (std::ranges::all_of(block.successors, stays) && last.name() != "ret") continue;
      last.guard ? follow(last.guard->index) : void(is_counted = false);
    }
  }

  std::set<std::size_t> comparisons;
  bool is_counted = true;

 private:
  void follow(std::uint32_t predicate) {
    if (!followed_.insert(predicate).second) return;
    is_counted = is_counted && !is_loaded_[predicate];
    for (const std::size_t i : inside_) {
      const sim::Uses uses(statements_[i]);
      if (std::ranges::count(uses.written, predicate) == 0) continue;
      const std::string_view type = statements_[i].opcode.substr(statements_[i].opcode.rfind('.'));
      if (type == ".pred") {
        for (const std::uint32_t source : uses.read) follow(source);
      } else if (statements_[i].name() == "setp" && !type.starts_with(".f") &&
                 !type.ends_with("16") && statements_[i].operands.size() == 3) {
        comparisons.insert(i);
      } else {
        is_counted = false;
      }
    }
  }

  const std::vector<Statement>& statements_;
  std::set<std::size_t> inside_;
  std::vector<bool> is_loaded_;
  std::set<std::uint32_t> followed_;
};

}  // namespace

std::vector<CountedLoop> counted_loops(const sim::ptx::Function& function, const sim::Flow& flow) {
  std::vector<CountedLoop> loops;
  for (const std::set<std::size_t>& loop : flow.loops) {
    const ExitFinder exits(function, flow, loop);
    const auto head = std::ranges::find_if(
        flow.order, [&](const sim::Flow::Place& place) { return loop.contains(place.block); });
    if (exits.is_counted && !exits.comparisons.empty()) {
      loops.push_back(
          {flow.blocks[head->block].first, {exits.comparisons.begin(), exits.comparisons.end()}});
    }
  }
  return loops;
}

bool has_loaded_loop(const sim::ptx::Function& function, const sim::Flow& flow) {
  const std::vector<bool> is_loaded = sim::computed_from(
      function, [&](std::size_t i) { return sim::is_load(function.statements[i]); });
  for (const std::set<std::size_t>& loop : flow.loops) {
    for (const std::size_t member : loop) {
      const sim::BasicBlock& block = flow.blocks[member];
      const auto stays = [&](std::size_t next) { return loop.contains(next); };
      if (block.first == block.end || std::ranges::all_of(block.successors, stays)) continue;
      const auto& guard = function.statements[block.end - 1].guard;
      if (guard && is_loaded[guard->index]) return true;
    }
  }
  return false;
}

sim::PerLane<std::int64_t>& LoopWatch::gaps(std::size_t comparison) {
  if (comparison >= comparisons_.size()) comparisons_.resize(comparison + 1);
  return comparisons_[comparison].gaps;
}

std::int64_t LoopWatch::turns_left(sim::Lanes lanes) {
  std::int64_t least = INT64_MAX;
  for (auto& [gaps, earlier_gaps, rates] : comparisons_) {
    for (const int lane : sim::EachLane{lanes}) {
      const auto rate = static_cast<std::int64_t>(static_cast<std::uint64_t>(gaps[lane]) -
                                                  std::exchange(earlier_gaps[lane], gaps[lane]));
      const bool closes = (rate < 0 && gaps[lane] >= 0) || (rate > 0 && gaps[lane] <= 0);
      if (std::exchange(rates[lane], rate) != rate) least = 0;
      if (closes && least > 0) least = std::min(least, -(gaps[lane] / rate));
    }
  }
  return least == INT64_MAX ? 0 : least;
}

template <typename Visit>
void LoopWatch::visit_cells(sim::Warp& warp, sim::Lanes lanes, const sim::BankSizes& rows,
                            Visit visit) {
  const std::size_t narrow = rows[0] / sizeof(std::uint32_t);
  cells_.resize(narrow + rows[1] / sizeof(std::uint64_t));
  for (std::size_t row = 0; row < cells_.size(); row += sim::warp_size) {
    for (const int lane : sim::EachLane{lanes}) {
      const std::size_t i = row + lane;
      i < narrow
          ? visit(cells_[i], warp.registers.at<std::uint32_t>({sim::Bank::narrow})[i])
          : visit(cells_[i], warp.registers.at<std::uint64_t>({sim::Bank::wide})[i - narrow]);
    }
  }
}

void LoopWatch::skip(sim::Warp& warp, const sim::BankSizes& rows, std::int64_t turns) {
  visit_cells(warp, lanes_, rows, [&](const Cell& cell, auto& value) {
    if (cell.is_steady) value += cell.rate * turns;
  });
}

LoopWatch::Event LoopWatch::begin_turn(sim::Warp& warp, sim::Lanes lanes,
                                       const sim::BankSizes& rows) {
  if (turns_to_count_ > 0) {
    if (--turns_to_count_ > 0) return Event::none;
    skip(warp, rows, left_to_skip_);
    return Event::has_counted;
  }
  const std::int64_t left = turns_left(lanes);
  if (std::exchange(lanes_, lanes) != lanes || left < fewest_turns_left) {
    turns_watched_ = 0;
    return Event::none;
  }
  visit_cells(warp, lanes, rows, [&]<typename T>(Cell& cell, T value) {
    const T rate = value - static_cast<T>(cell.value);
    cell = {value, rate, turns_watched_ < 2 || (cell.is_steady && rate == cell.rate)};
  });
  if (++turns_watched_ < turns_to_watch) return Event::none;

  // With a multiple of 8, a walk along floats lands at the same place in a sector.
  skipped_ = (left - turns_counted - 2) / 8 * 8;
  // With a power of two, warps whose loops differ a little still meet the same data.
  const auto first =
      static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(skipped_ * 2 / 3)));
  left_to_skip_ = skipped_ - first;
  skip(warp, rows, first);
  turns_watched_ = 0;
  turns_to_count_ = turns_counted;
  return Event::has_skipped;
}

}  // namespace profile
