#include "common/grading/search.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <numeric>
#include <set>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/sample.hpp"

namespace grading {
namespace {

// For each operation of a sample.
constexpr std::uint64_t work_to_scout = 20'000;
constexpr std::uint64_t work_at_limit = 200'000;
constexpr std::uint64_t work_when_ragged = 2'000'000;
constexpr std::uint64_t work_when_large = 80'000'000;

// Smaller ones are among the powers of two, their neighbours and the small cases.
constexpr std::uint64_t least_constant = 10;

// For one search.
constexpr std::size_t most_shapes_from_constants = 80;
constexpr int most_bisections = 100;
constexpr std::size_t most_stretched = 48;
constexpr std::uint64_t ragged_budget = 4'000'000;
constexpr std::uint64_t whole_budget = 60'000'000;

constexpr double most_cost_with_all_checks = 1.1 * (1 << 21);
constexpr double most_cost_as_sample = 1.1 * (1 << 24);
constexpr double most_cost_of_counting = 1.3 * (1 << 27);
constexpr double most_cost_on_gpu = 1.1 * (1ULL << 33);

double elements_of(const Shape& shape) {
  return std::accumulate(shape.sides.begin(), shape.sides.end(), 1.0, std::multiplies());
}

// About a quarter more, and 8 past a multiple of 32: it allows wide loads, but splits unevenly.
std::size_t ragged_above(std::size_t value) { return (value + value / 4) / 32 * 32 + 8; }
constexpr std::size_t least_ragged = 256;

class Searcher {
 public:
  explicit Searcher(const Search& plan) : plan_(plan), waiting_(ByCost{&plan}) {}

  void run() {
    for (std::size_t side = 0; side < plan_.sides.size(); ++side) {
      for (int bits = 0; bits < 63; ++bits) {
        vary(side, (std::size_t{1} << bits) + 1);
        if (bits % 2 == 0) vary(side, std::size_t{1} << bits);
        if (bits % 3 == 0 && bits > 8) vary(side, ragged_above(std::size_t{1} << bits));
        // Where a grid-stride loop that is unrolled four times starts its first full round.
        if (bits >= 15 && bits <= 20) vary(side, (std::size_t{3} << bits) + 1);
      }
    }
    most_proposals_ = proposed_.size() + most_shapes_from_constants;
    while (!waiting_.empty()) scout(waiting_.extract(waiting_.begin()).value());
    find_thresholds();
    for (const Shape& shape : plan_.large) sample(shape, work_when_large);
    for (const Shape& shape : plan_.limits) {
      const backend::SampleOutcome outcome = sample(shape, plan_.effort * work_at_limit);
      if (plan_.counts && shape == plan_.limits.front()) fill_counters(shape, outcome.most_blocks);
      if (plan_.is_capturable) sample(shape, work_to_scout, /*as_graph=*/true);
      for (const auto& offsets : plan_.misalignments) sample({shape.sides, offsets}, work_to_scout);
    }
    for (const Shape& shape : stretched_) sample(shape, work_to_scout);
    for (const Shape& shape : limits_with_an_empty_side()) sample(shape, work_to_scout);
  }

 private:
  struct ByCost {
    const Search* plan;
    bool operator()(const Shape& a, const Shape& b) const {
      return std::pair(plan->cost(a), a) < std::pair(plan->cost(b), b);
    }
  };

  bool is_allowed(const Shape& shape) const {
    const auto holds = [](const Side& side, std::size_t value) {
      return side.least <= value && value <= side.most;
    };
    return std::ranges::equal(plan_.sides, shape.sides, holds) &&
           elements_of(shape) <= static_cast<double>(plan_.most_elements);
  }

  // A product with no terms still has all its zeros to write, often on a path of its own.
  std::set<Shape> limits_with_an_empty_side() const {
    std::set<Shape> shapes;
    for (std::size_t side = 0; plan_.sides.size() > 1 && side < plan_.sides.size(); ++side) {
      if (!plan_.sides[side].may_be_empty) continue;
      for (Shape shape : plan_.limits) {
        if (side < shape.sides.size()) shape.sides[side] = 0, shapes.insert(shape);
      }
    }
    return shapes;
  }

  void propose(Shape shape, std::size_t side, std::size_t value) {
    shape.sides[side] = value;
    if (proposed_.size() < most_proposals_ && is_allowed(shape) && proposed_.insert(shape).second)
      waiting_.insert(shape);
  }

  void vary(std::size_t side, std::size_t value) {
    for (std::size_t i = 0; i < std::max<std::size_t>(most_typical_beside(side), 1); ++i) {
      Shape shape;
      for (const Side& other : plan_.sides)
        shape.sides.push_back(other.typical.empty() ? other.least
                                                    : other.typical[i % other.typical.size()]);
      propose(shape, side, value);
    }
  }

  std::size_t most_typical_beside(std::size_t side) const {
    std::size_t most = 0;
    for (std::size_t other = 0; other < plan_.sides.size(); ++other) {
      if (other != side) most = std::max(most, plan_.sides[other].typical.size());
    }
    return most;
  }

  void scout(const Shape& shape) {
    if (!finds_path(shape)) return;
    try_constants(shape);
    for (const std::vector<std::size_t>& offsets : plan_.misalignments) {
      if (finds_path({shape.sides, offsets})) try_constants({shape.sides, offsets});
    }
  }

  void try_constants(const Shape& shape) {
    for (std::size_t side = 0; side < plan_.sides.size(); ++side) {
      for (const std::uint64_t constant : constants_) {
        if (constant < least_constant) continue;
        // A comparison may have been written with < or <=.
        for (const std::size_t value : {constant, constant + 1}) propose(shape, side, value);
      }
    }
  }

  bool finds_path(const Shape& shape) {
    const backend::SampleOutcome outcome = sample(shape, work_to_scout);
    constants_.insert(outcome.constants.begin(), outcome.constants.end());
    if (shape.offsets.empty()) kernels_[shape] = outcome.kernels;
    if (outcome.has_new_code) follow_up(shape);
    if (!outcome.has_new_code && !outcome.has_new_grid) return false;
    if (plan_.is_capturable) sample(shape, work_to_scout, /*as_graph=*/true);
    if (plan_.cost(shape) <=
        (outcome.has_new_code ? most_cost_as_sample : most_cost_with_all_checks))
      run_whole(shape);
    return true;
  }

  // New code is usually found at a round size, and with the other sides short.
  void follow_up(const Shape& shape) {
    for (std::size_t side = 0; side < plan_.sides.size(); ++side) {
      Shape other = shape;
      other.sides[side] = ragged_above(shape.sides[side]);
      if (shape.sides[side] >= least_ragged && shape.offsets.empty() && is_allowed(other) &&
          plan_.cost(other) <= most_cost_as_sample && run_ragged_ < ragged_budget)
        run_ragged_ += sample(other, work_when_ragged).work;

      other.sides[side] = 1;
      const auto rest = static_cast<std::size_t>(std::max(1.0, elements_of(other)));
      other.sides[side] = std::min(plan_.sides[side].most, plan_.most_elements / rest);
      if (plan_.sides.size() > 1 && stretched_.size() < most_stretched) stretched_.insert(other);
    }
  }

  // Only the finished counts show that a narrow counter has wrapped, or that a thread mixes up
  // one run of equal values with the next.
  void fill_counters(Shape shape, std::uint64_t blocks) {
    for (const auto& [pattern, each] :
         {std::pair{Pattern::constant, 1 << 16}, {Pattern::runs, 1 << 13}}) {
      shape.sides[0] = ragged_above(blocks * each);
      shape.pattern = pattern;
      if (blocks > 0 && is_allowed(shape) && plan_.cost(shape) <= most_cost_of_counting)
        sample(shape, 2 * work_when_large);
    }
  }

  // A threshold may be in bytes, or be worked out, and so be none of the constants.
  void find_thresholds() {
    const std::map<Shape, std::uint64_t> scouted = kernels_;
    for (std::size_t side = 0; side < plan_.sides.size(); ++side) {
      std::map<Shape, std::size_t> latest;  // by the other sides; values come in rising order
      for (const auto& [shape, kernels] : scouted) {
        Shape others = shape;
        others.sides[side] = 0;
        const auto [line, is_first] = latest.try_emplace(others, shape.sides[side]);
        if (!is_first) bisect(shape, side, std::exchange(line->second, shape.sides[side]));
      }
    }
  }

  // Narrows the gap from `low` up to the shape, for as long as its ends launch different kernels.
  void bisect(Shape shape, std::size_t side, std::size_t low) {
    std::size_t high = shape.sides[side];
    const std::uint64_t above = kernels_.at(shape);
    shape.sides[side] = low;
    const std::uint64_t below = kernels_.at(shape);
    while (below != above && high - low > 1 && bisections_++ < most_bisections) {
      shape.sides[side] = low + (high - low) / 2;
      finds_path(shape);
      (kernels_.at(shape) == below ? low : high) = shape.sides[side];
    }
  }

  backend::SampleOutcome sample(const Shape& shape, std::uint64_t work,
                                bool as_graph = false) const {
    backend::SampleOutcome outcome = backend::run_as_sample(work, [&] {
      options().as_graph = as_graph;
      options().most_work = 10 * work + work_beside_sample;
      plan_.sample(shape);
    });
    REQUIRE_FALSE(outcome.has_failed);  // the sample has said why
    return outcome;
  }

  void run_whole(const Shape& shape) {
    if (run_whole_ > whole_budget) return;
    if (!plan_.whole || plan_.cost(shape) > most_cost_with_all_checks) {
      run_whole_ += sample(shape, work_when_large).work;
      return;
    }
    const backend::SampleOutcome outcome = backend::run_as_sample(0, [&] {
      options().most_work = work_when_large;
      plan_.whole(shape);
    });
    REQUIRE_FALSE(outcome.has_failed);
    run_whole_ += outcome.work;
  }

  // For calls of the runtime, and for making a generator of cuRAND.
  static constexpr std::uint64_t work_beside_sample = 6'000'000;

  const Search& plan_;
  std::set<Shape> proposed_;
  std::set<Shape, ByCost> waiting_;
  std::set<std::uint64_t> constants_;
  std::map<Shape, std::uint64_t> kernels_;  // that each aligned shape launches
  std::set<Shape> stretched_;
  std::size_t most_proposals_ = SIZE_MAX;
  int bisections_ = 0;
  std::uint64_t run_whole_ = 0;
  std::uint64_t run_ragged_ = 0;
};

void try_limits_on_gpu(const Search& plan) {
  for (const Shape& shape : plan.limits) {
    try {
      if (plan.cost(shape) <= most_cost_on_gpu) plan.sample(shape);
    } catch (const NoRoom&) {
      note("not tried, because the card has too little free memory");
    }
  }
}

}  // namespace

void search(const Search& plan) {
  backend::is_simulator ? Searcher(plan).run() : try_limits_on_gpu(plan);
  SUCCEED();
}

}  // namespace grading
