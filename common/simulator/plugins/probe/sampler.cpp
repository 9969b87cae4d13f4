#include "common/simulator/plugins/probe/sampler.hpp"

#include <cmath>
#include <numeric>

#include "common/simulator/engine/block.hpp"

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
      if (steps_ > steps_of_sample && !slots_.contains(number)) {
        try_briefly(number);
        continue;
      }
      const uint3 index = sim::unflatten(number, shape);
      const std::array<std::uint64_t, 3> distances{
          index.x > 0 ? 1U : 0, index.y > 0 ? shape.x : 0,
          index.z > 0 ? std::uint64_t{shape.x} * shape.y : 0};
      BlockSample::Pick pick{};
      const std::optional<std::size_t> slot = run_alone(number);
      if (!slot) return std::nullopt;
      pick.slot = *slot;
      for (std::size_t side = 0; side < 3 && steps_ < most_steps / 2; ++side) {
        if (distances[side] != 0) pick.neighbours[side] = run_alone(number - distances[side]);
      }
      sample_.picks.push_back(pick);
    }
    return sample_;
  }

  // A block that waits goes to the back of the queue, behind a new one.
  std::optional<BlockSample> ascending() {
    std::deque<std::unique_ptr<sim::Block>> waiting;
    std::uint64_t next = 0;
    for (std::size_t in_vain = 0; in_vain <= waiting.size() && !sample_.is_cut_short;) {
      const bool wants_more = steps_ < steps_of_sample && next < most_picks;
      if (next < blocks_ &&
          (waiting.empty() ? wants_more : waiting.size() < grid_.most_resident_blocks))
        waiting.push_front(start(next++)), in_vain = 0;
      if (waiting.empty()) return sample_;
      std::unique_ptr<sim::Block> block = std::move(waiting.front());
      waiting.pop_front();
      const std::uint64_t changes = grid_.changes;
      const State state = run(*block, most_steps);
      in_vain = state == State::waits && grid_.changes == changes ? in_vain + 1 : 0;
      if (state == State::waits) {
        waiting.push_back(std::move(block));
        continue;
      }
      sample_.is_cut_short = state == State::is_too_long;
      sample_.picks.push_back({block->slot()});
      if (block->slot() > 0) sample_.picks.back().neighbours[0] = block->slot() - 1;
    }
    return sample_.is_cut_short ? std::optional(sample_) : std::nullopt;
  }

 private:
  enum class State { has_finished, waits, is_too_long };

  std::unique_ptr<sim::Block> start(std::uint64_t number) {
    auto block = std::make_unique<sim::Block>(context_, grid_, meter_.tallies().size());
    block->start(number);
    return block;
  }

  State run(sim::Block& block, std::uint64_t limit) {
    const BlockTally& tally = meter_.tallies()[block.slot()];
    const std::uint64_t before = tally.steps;
    bool has_moved = true;
    while (!block.is_finished() && tally.steps < limit && std::exchange(has_moved, false)) {
      for (sim::Warp& warp : block.warps()) {
        if (!warp.can_run()) continue;
        const std::uint64_t changes = grid_.changes;
        warp.take_turn(2);
        has_moved = has_moved || !warp.polled_in_vain() || grid_.changes != changes;
      }
    }
    steps_ += tally.steps - before;
    if (!block.is_finished() && tally.steps < limit) return State::waits;
    meter_.end_block(block.slot());
    return block.is_finished() ? State::has_finished : State::is_too_long;
  }

  // Returns its slot, unless it waits for another block.
  std::optional<std::size_t> run_alone(std::uint64_t number) {
    if (slots_.contains(number)) return slots_[number];
    const std::unique_ptr<sim::Block> block = start(number);
    const State state = run(*block, most_steps);
    if (state == State::waits) return std::nullopt;
    sample_.is_cut_short = sample_.is_cut_short || state == State::is_too_long;
    longest_ = std::max(longest_, meter_.tallies()[block->slot()].steps);
    return slots_[number] = block->slot();
  }

  void try_briefly(std::uint64_t number) {
    if (steps_ > most_steps) return;
    const std::unique_ptr<sim::Block> block = start(number);
    const auto limit =
        static_cast<std::uint64_t>(share_of_brief_block * static_cast<double>(longest_));
    run(*block, limit) == State::has_finished ? sample_.picks.push_back({block->slot()})
                                              : void(++sample_.abandoned);
  }

  sim::Context& context_;
  sim::Grid& grid_;
  Meter& meter_;
  std::uint64_t blocks_;
  std::map<std::uint64_t, std::size_t> slots_;  // by the block's number
  std::uint64_t steps_ = 0;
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
