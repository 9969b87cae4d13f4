#include <cuda_runtime.h>
#include <curand_kernel.h>

#include <algorithm>
#include <set>

#include "chapters/ch05/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

std::vector<int> places_near(int origin, int count, Random& random) {
  std::vector<int> places = random_values<int>(random, count);
  for (int& place : places) place += origin;
  return places;
}

class Walkers {
 public:
  // The walkers start at random places near `origin`.
  Walkers(int walkers, int steps, int origin = 0)
      : trial("walkers = {} and steps = {}{}", walkers, steps,
              origin == 0 ? "" : fmt::format(", from positions near {}", origin)),
        walkers_(walkers),
        steps_(steps),
        seed_(trial.random().next()),
        start_(places_near(origin, walkers, trial.random())),
        states_(trial.output<curandState>("states", walkers)),
        positions_(trial.in_out("positions", start_)) {
    trial.run(
        [&](cudaStream_t stream) { workbook::seed_walkers(states_, walkers, seed_, stream); });
    trial.expect_work_in_kernels(walkers);
    states_.keep_between_calls();
  }

  // Calls random_walk, and returns how far each walker moved.
  std::vector<int> move() {
    trial.run([&](cudaStream_t stream) {
      workbook::random_walk(states_, positions_, walkers_, steps_, stream);
    });
    const std::vector<int> end = positions_.download();
    std::vector<int> moves(walkers_);
    for (int w = 0; w < walkers_; ++w)
      moves[w] = static_cast<int>(std::int64_t{end[w]} - start_[w]);
    start_ = end;
    return moves;
  }

  // XORWOW's counter goes up by the same amount at each draw. Nothing if that does not explain it.
  std::optional<unsigned> draws_of_first_walker() const {
    constexpr unsigned each = 362'437;
    curandState start;
    curand_init(seed_, 0, 0, &start);
    const unsigned distance = states_.download()[0].d - start.d;
    return distance > 0 && distance % each == 0 ? std::optional(distance / each) : std::nullopt;
  }

  const std::vector<int>& positions() const { return start_; }

  // The right moves in each call, by walker.
  std::vector<std::vector<int>> right_moves(int calls, bool seed_plus_walker = false) const {
    std::vector<std::vector<int>> moves(calls, std::vector<int>(walkers_));
    for (int w = 0; w < walkers_; ++w) {
      const std::vector<int> own =
          seed_plus_walker ? walk(seed_ + w, 0, steps_, calls) : walk(seed_, w, steps_, calls);
      for (int call = 0; call < calls; ++call) moves[call][w] = own[call];
    }
    return moves;
  }

  int right_move(int walker) const { return walk(seed_, walker, steps_, 1).front(); }

  Trial trial;

 private:
  int walkers_;
  int steps_;
  std::uint64_t seed_;
  std::vector<int> start_;
  Array<curandState> states_;
  Array<int> positions_;
};

void check(int count, int steps, int origin = 0) {
  Walkers walkers(count, steps, origin);
  const auto expected = walkers.right_moves(2);
  const bool telling = count >= 16;  // with fewer, a match could be chance

  const std::vector<int> first = walkers.move();
  if (auto finding = compare_sequence("the change in positions", first, expected[0])) {
    if (telling && first == walkers.right_moves(1, true)[0]) {
      finding = {topic::seed_plus_thread,
                 "the walks are those of seed + w, not those of subsequence w of the one seed"};
    } else if (telling && walkers.positions() == expected[0]) {
      finding = {topic::start_ignored,
                 "the steps are right, but each walk starts from 0, not from positions[w]"};
    } else if (const auto draws = walkers.draws_of_first_walker();
               draws && std::cmp_not_equal(*draws, steps)) {
      finding = {topic::wrong_sequence,
                 fmt::format("walker 0 calls curand() {} times, but a step takes exactly one draw",
                             *draws)};
    }
    fail(*finding);
  }
  if (steps > 0) walkers.trial.expect_work_in_kernels(count);

  const std::vector<int> second = walkers.move();
  expect(!telling || second != first || second == expected[1],
         {topic::state_not_saved,
          "a second call repeats the first: every walker takes the same steps again"});
  expect_none(compare_sequence("in a second call, the change in positions", second, expected[1]));
}

// Seeding is slow on the CPU, so only some of the walkers are followed, from the last one back.
void check_crowd(int count) {
  Walkers walkers(count, 9);
  const std::vector<int> moves = walkers.move();
  for (int w = count - 1; w >= 0; w -= count / 500) {
    const int right = walkers.right_move(w);
    expect(moves[w] == right,
           {topic::wrong_sequence,
            fmt::format("walker {} moves by {}, but should move by {}", w, moves[w], right)});
  }
}

// Those that the blocks of a sample have set, with a seed of 1.
void expect_seeded(const curandState* states) {
  std::set<std::size_t> walkers;
  for (const std::size_t byte : backend::final_bytes(states)) walkers.insert(byte / sizeof *states);
  for (const std::size_t w : walkers) {
    curandState actual;
    curandState expected;
    backend::peek(&actual, states + w, sizeof actual);
    curand_init(1, w, 0, &expected);
    expect(curand(&actual) == curand(&expected),
           {topic::wrong_sequence,
            fmt::format("states[{0}] is not at the start of subsequence {0}", w)});
  }
}

void check_sample(const Shape& shape) {
  const int count = static_cast<int>(shape.sides[0]);
  const int steps = static_cast<int>(shape.sides[1]);
  const bool seeds = steps == 0;
  Sample sample("walkers = {}{}", count,
                seeds ? ", in seed_walkers" : fmt::format(" and steps = {}", steps));
  curandState first;
  curand_init(1, 0, 0, &first);
  curandState* states = sample.input("states", count, std::vector{first});
  int* positions = sample.input("positions", count, std::vector{0});
  sample.trial.run([&](cudaStream_t stream) {
    seeds ? workbook::seed_walkers(states, count, 1, stream)
          : workbook::random_walk(states, positions, count, steps, stream);
  });
  seeds ? expect_seeded(states) : sample.expect_all_written(positions);
}

}  // namespace

TEST_CASE("random_walk follows each walker's own subsequence, and carries on in the next call",
          "[answers]") {
  // The first case has enough walkers to show a pattern in what is wrong, and an odd number of
  // steps, so that walkers who share a stream cannot all end where they began.
  for (const auto& [walkers, steps] :
       {std::pair{33, 99}, {1, 1}, {2, 7}, {300, 33}, {1100, 4}, {5, 0}, {0, 3}}) {
    check(walkers, steps);
  }
  check(3, 1101, 1'000'000'000);  // further out than a float counts exactly
}

TEST_CASE("random_walk moves more walkers than a small card has threads", "[answers][large]") {
  check_crowd(17'003);
}

TEST_CASE("random_walk takes more steps than 16 bits count", "[answers][large]") {
  check(2, 140'001);
}

TEST_CASE("random_walk takes 2^30 walkers", "[answers][search]") {
  // The second side is the number of steps, where 0 stands for seed_walkers.
  search({.cost = [](const Shape& shape) { return 100 * shape.sides[0]; },
          .sample = check_sample,
          .limits = {{{1 << 24, 0}}, {{(1 << 24) + 1, 1}}, {{1 << 30, 0}}, {{1 << 30, 1}}}});
  // The blocks of a capped grid go round a few times, and seeding takes them long.
  search({.sample = check_sample, .limits = {{{300'007, 0}}}, .effort = 15});
}

TEST_CASE("random_walk moves more walkers than any card has threads", "[answers][gpu]") {
  check(70'001, 10);
  check_crowd(1'200'007);
}

TEST_CASE("random_walk beats the CPU", "[speed]") {
  constexpr int count = 1 << 14;
  constexpr int steps = 4096;
  constexpr int calls = 16;  // the most that expect_speed makes
  Walkers walkers(count, steps);
  const auto expected = walkers.right_moves(calls);
  int call = 0;
  const auto timed_call = [&] {
    expect_none(compare_sequence("the change in positions", walkers.move(), expected.at(call++)));
    return walkers.trial.seconds();
  };
  // One long walk: the same number of steps, with no time spent on seeding.
  expect_speed(timed_call, {{"one CPU core", [] { keep(walk(1, 0, count * steps, 1).data()); }}},
               {1e-9 * count * steps, "billion steps/s"});
}

TEST_CASE("random_walk is right in ordinary cases", "[.ordinary]") { check(300, 33); }

TEST_CASE("random_walk is profiled", "[.profile]") {
  const auto chosen = choose({{"size", 1 << 14, 1}, {"steps", 4096, 1}});
  profile_case({.operations = operations_of_draw * static_cast<double>(chosen[0] * chosen[1])},
               [&] { check_sample({chosen}); });
}

TEST_CASE("random_walk runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 33}, {"steps", 10}});
  check(static_cast<int>(chosen[0]), static_cast<int>(chosen[1]));
}
