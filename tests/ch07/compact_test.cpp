#include <limits>

#include "tests/ch07/sharing.hpp"

using namespace grading;
using namespace ch07;

namespace {

using Floats = std::vector<float>;

// The ordinary values lie between -100 and 100. The last threshold keeps any padding too.
constexpr std::size_t keeps_padding = 101;

float threshold_for(std::size_t percent_kept) {
  if (percent_kept == keeps_padding) return std::numeric_limits<float>::lowest();
  return 100 - 2 * static_cast<float>(percent_kept) - (percent_kept % 2 == 1 ? 0.75F : 0);
}

// With no branch to guess wrongly, the CPU is a fair rival.
Floats kept_of(std::span<const float> values, float threshold, Floats kept = {}) {
  kept.resize(values.size());
  std::size_t count = 0;
  for (const float value : values) {
    kept[count] = value;
    count += value > threshold ? 1 : 0;
  }
  kept.resize(count);
  return kept;
}

Finding diagnose(const Finding& finding, Floats actual, Floats right) {
  // An unwritten element is a NaN, which cannot be sorted.
  if (std::ranges::none_of(actual, [](float value) { return std::isnan(value); })) {
    std::ranges::sort(actual);
    std::ranges::sort(right);
    if (actual == right)
      return finding.with(out_of_order, "The right values are kept, but in another order");
  }
  // Nothing is computed here, so a value that is close is simply another value.
  return finding.topic == topic::precision ? finding.with(topic::wrong_value, "") : finding;
}

void check(Case& c) {
  const std::size_t n = c["n"];
  const float threshold = threshold_for(c["percent_kept"]);
  const auto in = c.input<float>("in", n, {.landmarks = {threshold}});
  auto out = c.output<float>("out", n);
  const auto count = c.output<std::uint32_t>("count", 1);
  void* scratch = c.scratch(workbook::scan_scratch_bytes(n));
  c.needs({6 * static_cast<double>(n)});
  c.race("one CPU core",
         [=, kept = Floats()]() mutable { kept = kept_of(in.period, threshold, std::move(kept)); });
  c.call([&](cudaStream_t stream) {
    workbook::compact(in, out, count, n, threshold, scratch, stream);
  });
  if (!c.is_whole()) return c.expect_read(in);

  std::size_t ties = 0;
  out.size = 0;
  in.visit(0, n, [&](float value, std::size_t times) {
    out.size += value > threshold ? times : 0;
    ties += value == threshold ? times : 0;
  });
  const std::uint32_t counted = c.download(count)[0];
  expect(!is_garbage(counted), {topic::nothing_written, "*count is never written"});
  expect(
      counted == out.size,
      Finding{wrong_choice, fmt::format("*count is {}, but should be {}", counted, out.size)}.with(
          counted == out.size + ties ? "That is how many are above the threshold or equal to it"
                                     : ""));
  const Floats kept = kept_of(in.period, threshold);
  c.expect_values(
      out, [&](std::size_t i) { return kept[i % kept.size()]; },
      [&](const Finding& plain, const Floats& actual, std::size_t) {
        return diagnose(plain, actual, kept);
      });
}

void technique(const Problem& problem) {
  const Activity activity = problem.run({{shared_out_size}});
  expect_shared_out(activity);
  note_cost(activity);
}

std::vector<Pattern> with_ties(std::vector<Pattern> all) {
  all.insert(all.begin(), {Pattern::ties, Pattern::extremes});
  return all;
}

const Tests tests(
    {.parameters = {{"n"},
                    {"percent_kept",
                     0,
                     keeps_padding,
                     {50},
                     {50, 100},
                     Parameter::Role::setting,
                     [](std::size_t percent) {
                       return fmt::format("threshold = {}", threshold_for(percent));
                     }}},
     .check = check,
     .unaligned = {"in", "out", "count"},
     .patterns = with_ties(patterns::reals),
     .is_capturable = true,
     .small = {{{5, 0}},
               {{5, keeps_padding}},
               {{8193, 75}},
               {{8193, 1}},
               {{8193, 0}},
               {{8193, keeps_padding}},
               {{8193}, {1, 2, 0}},
               {{40'001}}},
     .large = {{.sides = {1'100'003, 75}, .order = StartOrder::backwards}},
     // So many make more than 1,024 tiles of 4,096, and of 16,384. A float cannot count the second.
     .huge = {{{(1 << 22) + 5003}}, {{(1 << 24) + 600'011, 99}}},
     .on_gpu = {{{(1 << 24) + 20'011, 100}}, {{(1 << 22) + 3, 1}, {1, 2, 0}}},
     .varied = {{{5}}, {{5, 75}}, {{34, 25}}, {{1030, 75}}},
     .limits = {{{(1 << 30) - 1, 99}}, {{1 << 30, 99}}},
     .ordinary = each_of({1000, 50'001}),
     .timed = {{{1 << 25}}},
     .rival_speeds = {{"one CPU core", {5.26}}},
     .technique = technique});

}  // namespace
