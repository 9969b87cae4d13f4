// How many cells a second does heat update? It depends on the plate.
#include "chapters/ch06/lab/stencil.hpp"

namespace ch06 {
namespace {

using namespace lab;

constexpr int steps = 20;

Timing time_steps(int side) {
  const std::size_t cells = std::size_t{1} * side * side;
  const DeviceBuffer<float> start(cells);
  const DeviceBuffer<float> expected(cells);
  const DeviceBuffer<float> plate(cells);
  const DeviceBuffer<float> spare(cells);
  fill_random(start.data(), cells, -1, 1);
  copy(plate.data(), start.data(), cells);
  copy(expected.data(), start.data(), cells);
  for (int step = 0; step < steps; step += 2) {
    reference_step(expected.data(), spare.data(), side);
    reference_step(spare.data(), expected.data(), side);
  }

  const auto run = [&] {
    workbook::heat(plate.data(), spare.data(), side, side, steps, stream());
  };
  const auto restart = [&] {
    copy(plate.data(), start.data(), cells);
    poison(spare.data(), cells);
  };
  const auto verify = [&] {
    expect(count_different(plate.data(), expected.data(), cells) == 0,
           "the plate is wrong at a side of " + count(side));
  };
  return time({run, restart, verify});
}

void measure() {
  const std::size_t most = fitting(1 << 28, 4 * sizeof(float));
  for (const std::size_t cells : sizes(1 << 10, most, 4)) {
    const auto side = static_cast<int>(std::sqrt(cells));
    const Timing timing = time_steps(side);
    record("heat", side, 1e-9 * steps * side * side / timing.median,
           timing.spread);
  }
  remark(say("A call makes {} steps.", {count(steps)}));
}

Sentences finding(const Results& results) {
  const Point first = results["heat"].first();
  const Point last = results["heat"].last();
  return {
      say("On a plate with a side of {}, a step takes {}.",
          {count(first.x), duration(1e-9 * first.x * first.x / first.value)}),
      say("With a side of {}, heat updates {} billion cells per second, which "
          "is {} times the rate on the smallest plate.",
          {count(last.x), figure(last.value),
           figure(last.value / first.value)})};
}

const Lab experiment({.number = 3,
                      .name = "plates",
                      .title = "Steps of heat, against the size of the plate",
                      .x = {"side of the plate", Scale::log2},
                      .value = {"billion cells per second", Scale::log10},
                      .parts = {{"heat", measure}},
                      .finding = finding});

}  // namespace
}  // namespace ch06
