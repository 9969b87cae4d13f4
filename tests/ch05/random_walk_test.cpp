#include <cuda_runtime.h>
#include <curand_kernel.h>

#include "chapters/ch05/contract.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

using Moves = std::vector<int>;

// With no steps this tries seed_walkers, and checks the states that the sample's blocks have set.
void check_sample(Case& c, int count, int steps) {
  curandState state;
  curand_init(1, 0, 0, &state);
  curandState* states = c.sample().input("states", count, std::vector{state});
  int* positions = c.sample().input("positions", count, std::vector{0});
  c.call([&](cudaStream_t stream) {
    steps == 0 ? workbook::seed_walkers(states, count, 1, stream)
               : workbook::random_walk(states, positions, count, steps, stream);
  });
  if (steps > 0) return c.sample().expect_all_written(positions);
  std::set<std::size_t> walkers;
  for (const std::size_t byte : backend::final_bytes(states)) walkers.insert(byte / sizeof state);
  for (const std::size_t w : walkers) {
    curandState actual;
    backend::peek(&actual, states + w, sizeof actual);
    curand_init(1, w, 0, &state);
    expect(curand(&actual) == curand(&state),
           {wrong_sequence, fmt::format("states[{0}] is not at the start of subsequence {0}", w)});
  }
}

// XORWOW's counter goes up by the same amount at each draw. Nothing if that does not explain it.
std::optional<unsigned> draws_made(const curandState& state, std::uint64_t seed) {
  constexpr unsigned each = 362'437;
  curandState start;
  curand_init(seed, 0, 0, &start);
  const unsigned distance = state.d - start.d;
  return distance > 0 && distance % each == 0 ? std::optional(distance / each) : std::nullopt;
}

void check(Case& c) {
  const int count = c.integer("walkers");
  const int steps = c.integer("steps");
  const double all_steps = 1.0 * count * steps;
  c.needs({.operations = operations_of_draw * all_steps});
  c.rate(1e-9 * all_steps, "billion steps/s");
  // One long walk: the same number of steps, with no time spent on seeding.
  c.race("one CPU core", [=] { keep(walk(1, 0, count * steps, 1).data()); });
  if (c.is_sample()) return check_sample(c, count, steps);
  c.works_on(steps > 0 ? count : 0);

  const std::uint64_t seed = next_seed(c);
  Moves places = random_values<int>(c.random(), count);
  for (int& place : places) place += c["far"] == 1 ? 1'000'000'000 : 0;  // more than a float counts
  const auto states = c.trial().output<curandState>("states", count);
  const auto positions = c.trial().in_out("positions", places);
  c.call([&](cudaStream_t stream) { workbook::seed_walkers(states, count, seed, stream); });
  c.trial().expect_work_in_kernels(count);
  states.keep_between_calls();
  const auto move = [&] {
    c.call([&](cudaStream_t stream) {
      workbook::random_walk(states, positions, count, steps, stream);
    });
    Moves moves = std::exchange(places, positions.download());
    for (int w = 0; w < count; ++w) moves[w] = static_cast<int>(std::int64_t{places[w]} - moves[w]);
    return moves;
  };
  // Seeding is slow on the CPU, so in a crowd only some walkers are followed, from the last one
  // back.
  const auto right = [&](Moves moves, int call, bool is_seed_plus_walker = false) {
    for (int w = count - 1; w >= 0; w -= count > 2000 ? count / 500 : 1)
      moves[w] = (is_seed_plus_walker ? walk(seed + w, 0, steps, call) : walk(seed, w, steps, call))
                     .back();
    return moves;
  };
  const bool is_telling = count >= 16;  // with fewer, a match could be chance

  const Moves first = move();
  if (const auto finding = compare_sequence("the change in positions", first, right(first, 1))) {
    if (is_telling && first == right(first, 1, true))
      fail({seed_plus_thread,
            "the walks are those of seed + w, not those of subsequence w of the one seed"});
    if (is_telling && places == right(places, 1))
      fail({start_ignored,
            "the steps are right, but each walk starts from 0, not from positions[w]"});
    if (const auto draws = draws_made(states.download()[0], seed);
        draws && std::cmp_not_equal(*draws, steps))
      fail({wrong_sequence,
            fmt::format("walker 0 calls curand() {} times, but a step takes exactly one draw",
                        *draws)});
    fail(*finding);
  }
  if (count > 2000) return;
  const Moves second = move();
  const auto finding =
      compare_sequence("in a second call, the change in positions", second, right(second, 2));
  if (finding && is_telling && second == first)
    fail({state_not_saved,
          "a second call repeats the first: every walker takes the same steps again"});
  expect_none(finding);
}

// The first case has enough walkers to show a pattern in what is wrong, and an odd number of steps,
// so that walkers who share a stream cannot all end where they began.
const Tests tests(
    {.parameters = {{.name = "walkers", .edges = {33}},
                    setting("steps", 0, 1 << 30, {99}),
                    flag("far", "positions near 1,000,000,000")},
     .check = check,
     .patterns = seed_patterns,
     .cost = [](const Shape& shape) { return 100 * shape.sides[0]; },
     .small = {{{1, 1}}, {{2, 7}}, {{300, 33}}, {{1100, 4}}, {{5, 0}}, {{0, 3}}, {{3, 1101, 1}}},
     .large = {{{17'003, 9}}, {{2, 140'001}}},
     .on_gpu = {{{70'001, 10}}, {{1'200'007, 9}}},
     .varied = {{{17, 5}}},
     // The blocks of a capped grid go round a few times, and seeding takes them long.
     .limits =
         {{{(1 << 24) + 1, 1}}, {{1 << 30, 0}}, {{1 << 30, 1}}, {{300'007, 0}}, {{1'100'003, 0}}},
     .ordinary = {{{300, 33}}},
     .timed = {{{1 << 14, 4096}}},
     .rival_speeds = {{"one CPU core", {0.536}}},
     .shown = {{33, 10}},
     .is_searched = false,
     .is_shrunk = false,
     .effort = 15});

}  // namespace
