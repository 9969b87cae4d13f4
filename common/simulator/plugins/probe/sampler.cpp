#include "common/simulator/plugins/probe/sampler.hpp"

#include <cmath>
#include <numeric>

#include "common/simulator/engine/scheduler.hpp"

namespace profile {
namespace {

constexpr std::uint64_t most_picks = 160;
// In statements. After the first, new blocks only show whether they are brief.
constexpr std::uint64_t steps_of_sample = 2'000'000;
constexpr std::uint64_t most_steps = 24'000'000;

// Steps of about the golden section spread any number of picks evenly, along rows too.
std::uint64_t stride_for(dim3 grid) {
  const std::uint64_t blocks = sim::volume(grid);
  const auto first = static_cast<std::uint64_t>(0.618034 * static_cast<double>(blocks));
  std::uint64_t stride = first - first % grid.x + static_cast<std::uint64_t>(0.414214 * grid.x);
  while (std::gcd(stride, blocks) != 1) ++stride;
  return stride;
}

class Sampler {
 public:
  Sampler(sim::Context& context, sim::Grid& grid, Meter& meter)
      : context_(context), grid_(grid), meter_(meter), blocks_(sim::volume(grid.operation->grid)) {}

  std::optional<BlockSample> spread() {
    const dim3 shape = grid_.operation->grid;
    const std::uint64_t stride = stride_for(shape);
    std::uint64_t number = blocks_ / 3;
    for (std::uint64_t i = 0; i < std::min(blocks_, most_picks) && !sample_.is_cut_short; ++i) {
      number = (number + stride) % blocks_;
      if (meter_.steps() > steps_of_sample && !tallies_by_block_.contains(number)) {
        try_briefly(number);
        continue;
      }
      const uint3 index = sim::unflatten(number, shape);
      const std::array<std::uint64_t, 3> distances{
          index.x > 0 ? 1U : 0, index.y > 0 ? shape.x : 0,
          index.z > 0 ? std::uint64_t{shape.x} * shape.y : 0};
      BlockSample::Pick pick{};
      const std::optional<std::size_t> tally = run_alone(number);
      if (!tally) return std::nullopt;
      pick.tally = *tally;
      for (std::size_t side = 0; side < 3 && meter_.steps() < most_steps / 2; ++side) {
        if (distances[side] != 0) pick.neighbours[side] = run_alone(number - distances[side]);
      }
      sample_.picks.push_back(pick);
    }
    return sample_;
  }

  std::optional<BlockSample> ascending() {
    const std::deque<BlockTally>& tallies = meter_.tallies();
    const auto wants_more = [&] {
      return meter_.steps() < steps_of_sample && tallies.size() < most_picks;
    };
    const State state = run({.may_start_block = wants_more}, most_steps);
    if (state == State::waits) return std::nullopt;
    sample_.is_cut_short = state == State::is_too_long;
    for (std::size_t tally = 0; tally < tallies.size(); ++tally) {
      sample_.picks.push_back({tally});
      if (tally > 0) sample_.picks.back().neighbours[0] = tally - 1;
    }
    return sample_;
  }

 private:
  enum class State { has_finished, waits, is_too_long };

  // One block at a time, unless they wait for each other, until one has made `limit` steps.
  State run(sim::Schedule schedule, std::uint64_t limit) {
    const std::uint64_t finished_before = context_.progress.blocks;
    const std::size_t first = meter_.tallies().size();
    schedule.order = sim::Schedule::Order::ascending;
    schedule.most_resident_at_first = 1;
    schedule.stall = sim::Schedule::Stall::stop;
    schedule.may_go_on = [&] { return meter_.steps_of_latest_block() < limit; };
    run_grid(context_, grid_, schedule);
    const bool is_too_long = !schedule.may_go_on();
    meter_.end_blocks();
    if (context_.progress.blocks - finished_before == meter_.tallies().size() - first)
      return State::has_finished;
    return is_too_long ? State::is_too_long : State::waits;
  }

  // Returns the number of its tally, unless it waits for another block.
  std::optional<std::size_t> run_alone(std::uint64_t number) {
    if (tallies_by_block_.contains(number)) return tallies_by_block_[number];
    const State state = run({.first_block = number, .most_blocks = 1}, most_steps);
    if (state == State::waits) return std::nullopt;
    sample_.is_cut_short = sample_.is_cut_short || state == State::is_too_long;
    longest_ = std::max(longest_, meter_.tallies().back().steps);
    return tallies_by_block_[number] = meter_.tallies().size() - 1;
  }

  void try_briefly(std::uint64_t number) {
    if (meter_.steps() > most_steps) return;
    const auto limit =
        static_cast<std::uint64_t>(share_of_brief_block * static_cast<double>(longest_));
    run({.first_block = number, .most_blocks = 1}, limit) == State::has_finished
        ? sample_.picks.push_back({meter_.tallies().size() - 1})
        : void(++sample_.abandoned);
  }

  sim::Context& context_;
  sim::Grid& grid_;
  Meter& meter_;
  std::uint64_t blocks_;
  std::map<std::uint64_t, std::size_t> tallies_by_block_;
  std::uint64_t longest_ = 0;
  BlockSample sample_;
};

}  // namespace

std::optional<BlockSample> run_sample(sim::Context& context, sim::Grid& grid, Meter& meter,
                                      Order order) {
  Sampler sampler(context, grid, meter);
  return order == Order::spread ? sampler.spread() : sampler.ascending();
}

}  // namespace profile
