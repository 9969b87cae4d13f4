#include <ranges>

#include "tests/ch11/norm_rows.hpp"

using namespace grading;
using namespace ch11;

namespace {

// Each is a wrong standard deviation, and what it shows.
std::vector<std::pair<double, const char*>> usual_mistakes(double variance, double columns) {
  const double epsilon = workbook::layer_norm_epsilon;
  return {{std::sqrt(variance * columns / (columns - 1) + epsilon),
           "divides the sum of the squares by columns - 1, and not by columns"},
          {std::sqrt(variance * columns + epsilon),
           "does not divide the sum of the squares by columns"},
          {std::sqrt(variance), "does not add epsilon to the variance"},
          {std::sqrt(variance) + epsilon, "adds epsilon after the square root, and not before it"},
          {variance + epsilon, "divides by the variance, and not by its square root"}};
}

void check(Case& c) {
  const std::size_t columns = c["columns"];
  const auto in = rows_of(c);
  const auto gain = gains_of(c, "gain");
  const auto bias = gains_of(c, "bias");
  const auto out = c.output<float>("out", in.size);
  c.race_copy(out, in, 0.4);
  c.call([&](cudaStream_t stream) {
    workbook::layer_norm(in, gain, bias, out, c.integer("rows"), c.integer("columns"), stream);
  });

  const auto element = [&](const Statistics& row, std::size_t i) {
    const double n = row.normalised(in[i]);
    const double g = gain[i % columns];
    const double b = bias[i % columns];
    return Expected(n * g + b, row.error * (1 + std::abs(n)) * std::abs(g) + 0x1p-22 * std::abs(b));
  };
  std::optional<std::pair<std::size_t, Statistics>> latest;
  const auto right = [&](std::size_t i) {
    if (!latest || latest->first != i / columns) latest = {i / columns, {in, i / columns, columns}};
    return element(latest->second, i);
  };
  c.expect(
      out, right, [&](const Finding& plain, const std::vector<float>& actual, std::size_t wrong) {
        if (is_garbage(actual[wrong])) return plain;
        Statistics row(in, wrong / columns, columns);
        Finding placed = plain.with(
            topic::wrong_value, fmt::format("Row {} has a mean of {:.6g} and a variance of {:.4g}",
                                            wrong / columns, row.mean, row.variance));
        if (c["values"] == far_rows) return with_cancellation(c, placed);
        for (const auto& [deviation, evidence] :
             usual_mistakes(row.variance, static_cast<double>(columns))) {
          row.scale = 1 / deviation;
          const auto is_predicted = [&](std::size_t column) {
            const std::size_t i = wrong - wrong % columns + column;
            const auto [value, tolerance] = element(row, i);
            return within(actual[i], value, tolerance / 16);
          };
          if (std::ranges::all_of(std::views::iota(std::size_t{0}, columns), is_predicted))
            return placed.with(wrong_norm, std::string("Your result ") + evidence);
        }
        return placed;
      });
}

void technique(const Problem& problem) {
  for (const std::size_t columns : {1024, 4096}) {
    const Activity activity = problem.run({{8, columns}});
    // This counts sectors, so that a value which all the threads load costs little.
    double bytes = 0;
    for (const sim::AccessSite& site : activity.sites)
      bytes += site.buffer == "in" ? 32 * static_cast<double>(site.ideal) : 0;
    expect_at_most(bytes / static_cast<double>(8 * columns * sizeof(float)), 1.6, read_again,
                   "each value of in is loaded {:.3g} times on average, but once is enough",
                   main_launch(activity).where);
    if (columns != 4096) continue;
    for (const char* buffer : {"in", "out"}) expect_coalesced(activity, buffer);
    note_cost(activity);
  }
}

const Tests tests([] {
  Problem problem = norm_problem(check, {"in", "gain", "bias", "out"});
  problem.timed = {{{1 << 15, 768}}, {{1 << 13, 4096}}};
  problem.rival_speeds = {{"a copy", {2500, 2630}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
