#include <numeric>

#include "tests/ch07/rivals.hpp"
#include "tests/ch07/sharing.hpp"

using namespace grading;
using namespace ch07;

namespace {

using Bins = std::vector<std::uint32_t>;

constexpr std::size_t bin_count = 256;

Bins count_on_cpu(std::span<const std::uint8_t> values) {
  Bins bins(bin_count);
  for (const std::uint8_t value : values) ++bins[value];
  return bins;
}

void check(Case& c) {
  const std::size_t n = c["n"];
  const auto bytes = [&](Random& random, std::size_t count) {
    std::vector<std::uint8_t> all = random_values<std::uint8_t>(random, count);
    // The last bin, and negative as a char.
    std::fill_n(all.begin(), c["equal"] == 1 ? count : std::min<std::size_t>(count, 1), 255);
    return all;
  };
  const auto values = c.input<std::uint8_t>("values", n, {bytes});
  const auto bins = c.output<std::uint32_t>("bins", bin_count);
  c.race("one CPU core", [=] { keep(count_on_cpu(values.period).data()); });
  c.race("CUB", [=, &c] { library_histogram(values, bins, n, c.trial().stream()); }, 0.5);
  c.call([&](cudaStream_t stream) { workbook::histogram(values, bins, n, stream); });
  if (!c.is_whole()) return c.expect_read(values);

  Bins right(bin_count);
  values.visit(0, n, [&](std::uint8_t value, std::size_t times) { right[value] += times; });
  const Bins actual = c.download(bins);
  const std::optional<Finding> finding = compare("bins", actual, right);
  if (!finding || finding->topic != topic::wrong_value) return expect_none(finding);
  const auto total = std::accumulate(actual.begin(), actual.end(), std::uint64_t{0});
  fail(
      finding->with(miscounted, fmt::format("The bins add up to {}, which is {} n", total,
                                            total == n  ? "equal to"
                                            : total < n ? fmt::format("{} less than", n - total)
                                                        : fmt::format("{} more than", total - n))));
}

void technique(const Problem& problem) {
  const Activity small = problem.run({{shared_out_size}});
  expect_shared_out(small);
  expect_coalesced(small, "values");

  constexpr std::size_t n = 1 << 22;
  const Activity large = problem.run({{n}});
  expect_technique(large.global_atomics <= n / 4,
                   {topic::too_many_atomics,
                    fmt::format("{} blocks make {} atomics on global memory, and {} are allowed",
                                main_launch(large).blocks, large.global_atomics, n / 4),
                    large.global_atomic_at});
  note_cost(large);
}

const Tests tests(
    {.parameters = {{"n"}, flag("equal", "equal bytes")},
     .check = check,
     .unaligned = {"values", "bins"},
     .patterns = patterns::whole_numbers,
     .is_capturable = true,
     .counts = true,
     .small = {{{20'011, 1}}, {{20'011}, {}, Pattern::runs}, {{16}, {15, 0}}, {{1030}, {15, 0}}},
     .large = {{{300'007}, {3, 1}}, {{1'100'003, 1}}},
     .varied = each_of({2, 16, 33, 1030}),
     .limits = {{{(1 << 30) - 1}}, {{1 << 30}}, {{1 << 30, 1}}},
     .ordinary = each_of({1024, 65'536}),
     .timed = {{{1 << 27}}, {{1 << 27, 1}}},
     .rival_speeds = {{"one CPU core", {2.06, 0.342}}, {"CUB", {1600, 2020}}},
     .technique = technique});

}  // namespace
