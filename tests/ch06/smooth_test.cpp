#include "tests/ch06/stencils.hpp"

using namespace grading;
using namespace ch06;

namespace {

void check(Case& c) {
  const std::size_t n = c["n"];
  const std::size_t radius = c["radius"];
  const auto in = c.input<float>("in", n, pixels);
  const auto out = c.output<float>("out", n);
  const auto mean = [=](std::size_t i) {
    double sum = 0;
    for (std::size_t k = 0; k <= 2 * radius; ++k) sum += in[neighbour(i, k, radius, n)];
    return sum / static_cast<double>(2 * radius + 1);
  };
  c.race_reference(n, mean);
  c.call([&](cudaStream_t stream) { workbook::smooth(in, out, n, c.integer("radius"), stream); });

  const double tolerance = 0x1p-14 * largest_magnitude(in.period);
  const auto diagnosis = [&](Finding finding, const std::vector<float>& actual, std::size_t i) {
    if (finding.topic != topic::wrong_value) return finding;
    std::vector<float> window(2 * radius + 1);
    for (std::size_t k = 0; k < window.size(); ++k) window[k] = in[neighbour(i, k, radius, n)];
    if (radius <= 3)
      finding = finding.with(fmt::format("Its window holds {}", fmt::join(window, ", ")));
    const std::size_t first = neighbour(i, 0, radius, n);
    const std::size_t last = neighbour(i, 2 * radius, radius, n);
    double inside = 0;
    for (std::size_t j = first; j <= last; ++j) inside += in[j];
    for (const std::size_t divisor : {window.size(), last - first + 1}) {
      if (within(actual[i], inside / static_cast<double>(divisor), tolerance))
        return finding.with(
            not_clamped,
            "Your value leaves out the indices that are outside the vector. Clamp them");
    }
    return finding;
  };
  c.expect(out, [&](std::size_t i) { return Expected(mean(i), tolerance); }, diagnosis);
}

void technique(const Problem& problem) {
  constexpr std::size_t n = 1 << 15;
  const Activity activity = problem.run({{n, 32}});
  const sim::Trace& launch = main_launch(activity).where;
  expect_at_most(times_loaded(activity, "in", n * sizeof(float)), 4, no_halo_tile,
                 "each element is loaded from global memory {:.3g} times on average", launch);
  expect_technique(shared_bytes(activity, false) >= n * sizeof(float) / 2,
                   {no_halo_tile, "the values do not come from shared memory", launch});
  note_cost(activity);
}

Problem::Shapes every_radius() {
  Problem::Shapes shapes;
  for (std::size_t radius = 0; radius <= workbook::most_smooth_radius; ++radius)
    shapes.push_back({{1030, radius}});
  return shapes;
}

const Tests tests({.parameters = {{"n", 0, 1 << 30, {5000}}, {"radius", 0, 32, {2}, {1, 0, 5, 32}}},
                   .check = check,
                   .unaligned = {"in", "out"},
                   .patterns = patterns::reals,
                   .cost = [](const Shape& shape) { return shape.sides[0] * (4 + shape.sides[1]); },
                   .small = every_radius(),
                   .large = {{{300'007, 3}}},
                   .varied = {{{5, 1}}, {{1100, 4}}},
                   .limits = {{{(1 << 30) - 1, 2}}, {{1 << 30, 32}}},
                   .ordinary = {{{1024, 3}}, {{70'001, 3}}},
                   .timed = {{{1 << 23, 8}}},
                   .rival_speeds = {{"one CPU core", {0.365}}},
                   .shown = {{10, 1}},
                   .technique = technique});

}  // namespace
