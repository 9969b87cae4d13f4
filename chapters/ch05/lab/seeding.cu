// What good seeding costs, and what the cheap kind does to the numbers.
#include <curand_kernel.h>

#include "chapters/ch05/contract.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/loops.cuh"

namespace ch05 {
namespace {

using namespace lab;

constexpr int steps = 100;

// Throws unless the states and the positions are those of the contract.
void expect_walked(const curandState* states, const int* positions, int walkers,
                   int steps_taken) {
  const std::uint64_t seed = settings().seed;
  const double wrong = sum_over(walkers, [=] __device__(std::size_t w) {
    curandState wanted;
    curand_init(seed, w, 0, &wanted);
    int odd = 0;
    for (int step = 0; step < steps_taken; ++step) odd += curand(&wanted) % 2;
    curandState found = states[w];
    return curand(&found) != curand(&wanted) ||
           positions[w] != 2 * odd - steps_taken;
  });
  expect(wrong == 0, "a state or a position is wrong");
}

void cost() {
  const std::size_t most = fitting(1 << 20, sizeof(curandState) + sizeof(int));
  for (const std::size_t size : sizes(1 << 8, most, 4)) {
    const int walkers = static_cast<int>(size);
    const DeviceBuffer<curandState> states(walkers);
    const DeviceBuffer<int> positions(walkers);
    const auto seed = [&] {
      workbook::seed_walkers(states.data(), walkers, settings().seed, stream());
    };
    const auto walk = [&] {
      workbook::random_walk(states.data(), positions.data(), walkers, steps,
                            stream());
    };
    const auto start_again = [&] {
      CUDA_CHECK(
          cudaMemsetAsync(positions.data(), 0, positions.bytes(), stream()));
      seed();
    };
    const auto after = [&](int taken) {
      return [&, taken] {
        expect_walked(states.data(), positions.data(), walkers, taken);
      };
    };
    start_again();
    const auto spoil = [&] { poison(states.data(), walkers); };
    record("seed_walkers", walkers, time({seed, spoil, after(0)}));
    record("random_walk, 100 steps", walkers,
           time({walk, start_again, after(steps)}));
  }
}

using Philox = curandStatePhilox4_32_10_t;

// Philox's subsequence is just a part of its counter, so there is no jumping.
void seed_philox(Philox* states, std::size_t n) {
  const std::uint64_t seed = settings().seed;
  tabulate(states, n, [=] __device__(std::size_t w) {
    Philox state;
    curand_init(seed, w, 0, &state);
    return state;
  });
}

void expect_seeded(const Philox* states, std::size_t n) {
  const double wrong = sum_over(
      n, [=] __device__(std::size_t w) { return states[w].ctr.z != w; });
  expect(wrong == 0, "a state is not at the start of its subsequence");
}

void philox_cost() {
  const DeviceBuffer<Philox> states(fitting(1 << 20, sizeof(Philox)));
  for (const std::size_t n : sizes(1 << 8, states.size(), 4)) {
    record("seeding Philox", n,
           time({[&] { seed_philox(states.data(), n); },
                 [&] { poison(states.data(), n); },
                 [&] { expect_seeded(states.data(), n); }}));
  }
}

Sentences cost_finding(const Results& results) {
  const Point seeding = results["seed_walkers"].last();
  const Point philox = results["seeding Philox"].last();
  const double walking = results["random_walk, 100 steps"].last().value;
  return {say("Seeding {} XORWOW states takes {}, as long as {} walks of 100 "
              "steps. Seed once, and keep the states.",
              {count(seeding.x), duration(seeding.value),
               figure(seeding.value / walking)}),
          say("Seeding {} Philox states takes {}.",
              {count(philox.x), duration(philox.value)})};
}

constexpr std::size_t threads = 64;
constexpr std::size_t draws = 12;

// One pixel for each draw of each thread.
void draw_streams(const char* name, bool own_seed) {
  const std::uint64_t seed = settings().seed;
  const DeviceBuffer<double> pixels(threads * draws);
  tabulate(pixels.data(), pixels.size(), [=] __device__(std::size_t i) {
    const std::size_t thread = i % threads;
    curandState state;
    curand_init(own_seed ? seed + thread : seed, own_seed ? 0 : thread, 0,
                &state);
    for (std::size_t draw = 0; draw < i / threads; ++draw) curand(&state);
    return curand(&state) % 2;
  });
  record_image(name, to_host(pixels.data(), pixels.size()), threads);
}

void both_seedings() {
  draw_streams("seed + thread", true);
  draw_streams("a subsequence each", false);
}

Sentences streams_finding(const Results& results) {
  const auto odd_second_draws = [&](const char* name) {
    Series second;
    for (const Point& draw : results[name].points) {
      if (draw.y == 1) second.points.push_back(draw);
    }
    return figure(100 * second.mean());
  };
  return {
      say("Seeded with seed + thread, {}% of these threads get an odd number "
          "as their second draw. With one subsequence per thread, the share is "
          "{}%. Neighbouring seeds give streams that resemble each other.",
          {odd_second_draws("seed + thread"),
           odd_second_draws("a subsequence each")})};
}

const Lab seeding({.number = 8,
                   .name = "seeding",
                   .title = "The cost of curand_init",
                   .x = {"walkers", Scale::log2},
                   .parts = {{"random_walk", cost}, {"Philox", philox_cost}},
                   .finding = cost_finding});

const Lab bad_seeds({.number = 9,
                     .name = "bad_seeds",
                     .title = "XORWOW's first draws, seeded badly and well",
                     .plot = Plot::images,
                     .x = {"thread"},
                     .y = {"draw"},
                     .value = {"lowest bit"},
                     .parts = {{"XORWOW", both_seedings}},
                     .finding = streams_finding});

}  // namespace
}  // namespace ch05
