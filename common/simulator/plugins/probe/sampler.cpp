#include "common/simulator/plugins/probe/sampler.hpp"

#include <cmath>
#include <numeric>

#include "common/simulator/engine/scheduler.hpp"

namespace profile {
namespace {

using Hold = Handovers::Hold;

constexpr std::uint64_t usual_picks = 160;
constexpr std::uint64_t most_picks = 1024;
constexpr double error_to_settle_for = 0.02;
// In statements. The first is enough if the blocks are alike.
constexpr std::uint64_t steps_of_sample = 2'000'000;
constexpr std::uint64_t most_steps = 24'000'000;
constexpr std::uint64_t blocks_for_experiment = 8;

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
  Sampler(sim::Context& context, sim::Grid& grid, Meter& meter, Order order)
      : context_(context), grid_(grid), meter_(meter), sample_{order, grid.operation->grid} {}

  std::optional<BlockSample> spread(const std::vector<SizedBlock>& survey) {
    if (!learn_tickets()) return std::nullopt;
    if (queue_has_waits_) return through_queue();
    if (!(survey.empty() ? pick_until_settled() : pick_by_size(survey))) return std::nullopt;
    return sample_;
  }

  std::optional<BlockSample> ascending() {
    const std::deque<BlockTally>& tallies = meter_.tallies();
    const State state =
        run({.may_start_block = [&] { return wants_more(tallies.size()); }}, most_steps);
    if (state == State::waits) return std::nullopt;
    sample_.is_cut_short = state == State::is_too_long;
    return pick_in_order(0);
  }

 private:
  enum class State { has_finished, is_held, waits, is_too_long };

  std::uint64_t blocks() const { return sim::volume(sample_.shape); }

  // Of blocks that run in order. Some are kept for find_chain().
  bool wants_more(std::uint64_t started) const {
    return started < 4 || (meter_.steps() < steps_of_sample && started < usual_picks &&
                           blocks() - started > blocks_for_experiment);
  }

  // The tallies from `first` on are those of the first blocks.
  BlockSample pick_in_order(std::size_t first) {
    const std::deque<BlockTally>& tallies = meter_.tallies();
    for (std::size_t tally = first; tally < tallies.size(); ++tally) {
      sample_.picks.push_back({tally, tallies[tally].instructions()});
      sample_.sizes.push_back({tally - first, tallies[tally].instructions()});
      if (tally > first) sample_.picks.back().neighbours = {{tally - 1}};
    }
    if (meter_.handovers.have_any_waited() && !sample_.is_cut_short) find_chain();
    return sample_;
  }

  // Starts the queue again, and takes its first tickets in order.
  std::optional<BlockSample> through_queue() {
    meter_.handovers = {};
    meter_.handovers.hold = Hold::at_second_ticket;
    sample_.order = Order::ascending;
    const std::size_t first = meter_.tallies().size();
    for (std::uint64_t item = 0; item < blocks() && wants_more(item); ++item) {
      if (run_block(item) != State::is_held) return std::nullopt;
    }
    return pick_in_order(first);
  }

  // One block at a time, unless they wait for each other, until one has made `limit` steps.
  State run(sim::Schedule schedule, std::uint64_t limit) {
    const std::uint64_t finished_before = context_.progress.blocks;
    const std::size_t first = meter_.tallies().size();
    bool& is_held = meter_.handovers.is_held = false;
    schedule.order = sim::Schedule::Order::ascending;
    schedule.most_resident_at_first = 1;
    schedule.stall = sim::Schedule::Stall::stop;
    schedule.may_go_on = [&] { return !is_held && meter_.steps_of_latest_block() < limit; };
    run_grid(context_, grid_, schedule);
    const bool is_too_long = !schedule.may_go_on();
    meter_.end_blocks();
    if (context_.progress.blocks - finished_before == meter_.tallies().size() - first)
      return State::has_finished;
    return is_held ? State::is_held : is_too_long ? State::is_too_long : State::waits;
  }

  // It gets the ticket that it would have had if all the blocks before it had run.
  State run_block(std::uint64_t number, std::uint64_t limit = most_steps) {
    if (tickets_) tickets_->counter.set(tickets_->first + number * tickets_->step);
    return run({.first_block = sample_.is_queue ? 0 : number, .most_blocks = 1}, limit);
  }

  // Returns the number of its tally, unless it waits for another block.
  std::optional<std::size_t> run_alone(std::uint64_t number) {
    if (tallies_by_block_.contains(number)) return tallies_by_block_[number];
    const std::size_t first = meter_.tallies().size();
    const State state = run_block(number);
    if (state == State::waits) return std::nullopt;
    sample_.is_cut_short = sample_.is_cut_short || state == State::is_too_long;
    return keep_tallies(number, first);
  }

  // A block runs with the rest of its cluster. Returns the tally of that block.
  std::size_t keep_tallies(std::uint64_t number, std::size_t first) {
    const std::deque<BlockTally>& tallies = meter_.tallies();
    if (tallies.size() == first + 1) return tallies_by_block_[number] = first;
    for (std::size_t i = first; i < tallies.size(); ++i) tallies_by_block_[tallies[i].number] = i;
    return tallies_by_block_[number];
  }

  // The first two blocks show whether a counter gives out the work, and in what steps.
  bool learn_tickets() {
    Handovers& handovers = meter_.handovers;
    handovers.hold = Hold::at_second_ticket;
    if (!run_alone(0)) return false;
    sample_.is_queue = handovers.is_held;
    const std::optional<Handovers::Ticket> first = handovers.ticket_of(0);
    if (!first || sample_.is_cut_short || (blocks() == 1 && !sample_.is_queue)) return true;
    const std::uint64_t after_first = first->value();
    // In a queue, it may wait for the ticket that the first block was stopped at.
    if (!run_alone(1) && !sample_.is_queue) return false;
    const auto ticket = handovers.ticket_of(1);
    if (!ticket || ticket->counter != first->counter) return true;
    const std::uint64_t each = handovers.is_held ? 2 : 1;
    const std::uint64_t step = (first->value() - after_first) / each;
    tickets_ = {*first, after_first - (sample_.is_queue ? 2 : 1) * step, step};
    if (sample_.is_queue) measure_queue();
    return true;
  }

  // A block comes back for a second ticket only if its first one had work. Bisection finds the last
  // that has, and then each ticket is sampled as if it were a block.
  void measure_queue() {
    const auto has_work = [&](std::uint64_t item) {
      const State state = run_block(item);
      queue_has_waits_ = queue_has_waits_ || state == State::waits;
      return state != State::has_finished;
    };
    std::uint64_t end = 1;
    while (end < 1 << 30 && has_work(end)) end *= 2;
    for (std::uint64_t step = end / 4; step > 0; step /= 2) {
      if (!has_work(end - step)) end -= step;
    }
    sample_.shape = dim3(static_cast<unsigned>(end));
    tallies_by_block_.erase(1);
  }

  bool pick(std::uint64_t number, std::optional<double> size, bool with_neighbours) {
    const std::optional<std::size_t> tally = run_alone(number);
    if (!tally) return false;
    BlockSample::Pick& pick = sample_.picks.emplace_back(
        BlockSample::Pick{*tally, size.value_or(meter_.tallies()[*tally].instructions())});
    if (!size) sample_.sizes.push_back({number, pick.size});
    if (!with_neighbours || sample_.is_cut_short) return true;
    const dim3 shape = sample_.shape;
    const uint3 index = sim::unflatten(number, shape);
    const std::array<std::uint64_t, 3> distances{
        index.x > 0 ? 1U : 0, index.y > 0 ? shape.x : 0,
        index.z > 0 ? std::uint64_t{shape.x} * shape.y : 0};
    pick.neighbours.emplace();
    for (std::size_t side = 0; side < 3 && meter_.steps() < most_steps; ++side) {
      if (distances[side] != 0) (*pick.neighbours)[side] = run_alone(number - distances[side]);
    }
    return true;
  }

  bool pick_until_settled() {
    const std::uint64_t last = blocks() - 1;
    if (!pick(0, {}, false)) return false;
    if (last > 0 && !sample_.is_cut_short && !pick(last, {}, last == 1)) return false;
    const std::uint64_t stride = stride_for(sample_.shape);
    std::uint64_t number = blocks() / 3;
    for (std::uint64_t i = 0; i < std::min(blocks(), most_picks) && !sample_.is_cut_short; ++i) {
      number = (number + stride) % blocks();
      if (number == 0 || number == last) continue;
      const bool has_time = meter_.steps() < steps_of_sample;
      const std::size_t picks = sample_.picks.size();
      if ((picks > 2 && meter_.steps() > most_steps) ||
          ((i >= usual_picks || !has_time) && i % 4 == 0 && picks >= 10 &&
           BlockSizes(sample_.shape, sample_.sizes, true).error() < error_to_settle_for))
        break;
      if (!has_time && picks >= 4 && are_alike() && !tallies_by_block_.contains(number)) {
        if (i >= usual_picks) break;
        try_briefly(number);
      } else if (!pick(number, {}, has_time || picks == 2)) {
        return false;
      }
    }
    return true;
  }

  // All but those that have no work, and one end, which may be ragged.
  bool are_alike() const {
    const double longest = std::ranges::max(sample_.sizes, {}, &SizedBlock::size).size;
    const auto is_odd = [&](const SizedBlock& block) {
      return block.size > share_of_brief_block * longest && block.size < 0.95 * longest;
    };
    return std::ranges::count_if(sample_.sizes, is_odd) <=
           (is_odd(sample_.sizes[0]) || is_odd(sample_.sizes[1]) ? 1 : 0);
  }

  // Only to see whether it has any work.
  void try_briefly(std::uint64_t number) {
    const BlockSample::Pick longest = std::ranges::max(sample_.picks, {}, &BlockSample::Pick::size);
    const auto limit = static_cast<std::uint64_t>(
        share_of_brief_block * static_cast<double>(meter_.tallies()[longest.tally].steps));
    const std::size_t first = meter_.tallies().size();
    if (run_block(number, limit) != State::has_finished)
      return sample_.sizes.push_back({number, longest.size});
    keep_tallies(number, first);
    pick(number, {}, false);
  }

  // The largest, and then some from each part of the range of sizes, by their share of the work.
  bool pick_by_size(const std::vector<SizedBlock>& survey) {
    sample_.sizes = survey;
    std::vector<SizedBlock> sorted = survey;
    std::ranges::stable_sort(sorted, std::greater(), &SizedBlock::size);
    std::vector<double> sums(sorted.size());
    std::transform_inclusive_scan(sorted.begin(), sorted.end(), sums.begin(), std::plus(),
                                  [](const SizedBlock& block) { return block.size; });
    std::set<std::size_t> taken;
    for (std::uint64_t i = 0; i < usual_picks && meter_.steps() < most_steps / 2; ++i) {
      const double share = std::fmod(0.618034 * static_cast<double>(i), 1);
      const std::size_t rank =
          i % 4 == 3 ? static_cast<std::size_t>(share * static_cast<double>(sorted.size()))
                     : std::ranges::lower_bound(sums, share * sums.back()) - sums.begin();
      if (taken.insert(rank).second &&
          !pick(sorted[rank].number, sorted[rank].size, meter_.steps() < steps_of_sample || i < 2))
        return false;
    }
    return true;
  }

  // A block is stopped where it first looks at an earlier block's result. If the next one cannot
  // finish then, they form a relay. The end of a row proves nothing, so this is tried twice.
  void find_chain() {
    Handovers& handovers = meter_.handovers;
    Chain chain = handovers.chain(static_cast<double>(blocks()));
    std::uint64_t number = sample_.picks.size();
    const auto distance = static_cast<std::uint64_t>(chain.parallel);
    for (int trials = 0; trials < 2 && number + distance < blocks() && number < 4 * usual_picks;) {
      handovers.hold = Hold::at_wait_too;
      run_block(number++);
      if (!handovers.has_waited(meter_.tallies().size() - 1)) continue;
      ++trials;
      handovers.hold = Hold::at_second_ticket;
      chain.kind = Chain::Kind::look_back;
      for (std::uint64_t i = 0; i < distance && trials <= 2; ++i) {
        if (run_block(number++) == State::waits) chain.kind = Chain::Kind::relay, trials = 3;
      }
    }
    sample_.chain = chain;
  }

  struct Tickets {
    Handovers::Ticket counter;
    std::uint64_t first;
    std::uint64_t step;
  };

  sim::Context& context_;
  sim::Grid& grid_;
  Meter& meter_;
  std::optional<Tickets> tickets_;
  bool queue_has_waits_ = false;
  std::map<std::uint64_t, std::size_t> tallies_by_block_;
  BlockSample sample_;
};

}  // namespace

std::optional<BlockSample> run_sample(sim::Context& context, sim::Grid& grid, Meter& meter,
                                      Order order, const std::vector<SizedBlock>& survey) {
  Sampler sampler(context, grid, meter, order);
  return order == Order::spread ? sampler.spread(survey) : sampler.ascending();
}

}  // namespace profile
