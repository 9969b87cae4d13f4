#include <limits>

#include "chapters/ch07/contract.hpp"
#include "tests/ch07/orders.hpp"
#include "tests/ch07/sharing.hpp"

using namespace grading;
using namespace ch07;

namespace {

using Floats = std::vector<float>;

constexpr std::size_t timed_size = 1 << 25;

// The values lie between -100 and 100.
constexpr float keeps_all = -200;
constexpr float keeps_any_padding = std::numeric_limits<float>::lowest();
constexpr float keeps_nearly_all = -98;
constexpr float keeps_most = -50.75;
constexpr float keeps_half = 0;
constexpr float keeps_few = 99;
constexpr float keeps_none = 200;

struct Case {
  std::size_t n;
  float threshold = keeps_half;
  std::size_t in_offset = 0;  // in elements, from a 256-byte boundary
  std::size_t out_offset = 0;
  StartOrder order = StartOrder::shuffled;
};

std::string describe(const Case& c) {
  return fmt::format("n = {} and threshold = {}{}{}", c.n, c.threshold,
                     offsets_text(", and in and out", {c.in_offset, c.out_offset}, sizeof(float)),
                     text_of(c.order));
}

// The second value equals the threshold, where that is in their range, and must be left out.
Floats make_input(Random& random, std::size_t n, float threshold) {
  Floats values = random_values<float>(random, n);
  if (n > 1 && std::abs(threshold) < 100) values[1] = threshold;
  return values;
}

// Returns the count. With no branch to guess wrongly, the CPU is a fair rival.
std::size_t compact_on_cpu(std::span<const float> values, float threshold, Floats& kept) {
  std::size_t count = 0;
  for (const float value : values) {
    kept[count] = value;
    count += value > threshold ? 1 : 0;
  }
  return count;
}

Floats kept_of(std::span<const float> values, float threshold) {
  Floats kept(values.size());
  kept.resize(compact_on_cpu(values, threshold, kept));
  return kept;
}

void expect_count(std::uint32_t actual, std::size_t expected, std::size_t at_threshold = 0) {
  expect(!is_garbage(actual), {topic::nothing_written, "*count is never written"});
  expect(
      actual == expected,
      {wrong_choice, fmt::format("*count is {}, but should be {}{}", actual, expected,
                                 actual == expected + at_threshold
                                     ? ".\nThat is how many are above the threshold or equal to it"
                                     : "")});
}

void expect_kept(Floats actual, Floats expected) {
  actual.resize(expected.size());
  std::optional<Finding> finding = compare("out", actual, expected);
  if (!finding) return;
  // An unwritten element is a NaN, which cannot be sorted.
  if (std::ranges::none_of(actual, [](float value) { return std::isnan(value); })) {
    std::ranges::sort(actual);
    std::ranges::sort(expected);
    if (actual == expected)
      fail({out_of_order, finding->text + ".\nThe right values are kept, but in another order"});
  }
  // Nothing is computed here, so a value that is close is simply another value.
  if (finding->topic == topic::precision) finding->topic = topic::wrong_value;
  fail(*finding);
}

// One case, which can be checked any number of times.
struct Compacting {
  explicit Compacting(const Case& chosen) : c(chosen) {}

  const Activity& check() {
    backend::start_blocks(c.order);
    trial.run([&](cudaStream_t stream) {
      workbook::compact(in, out, count, c.n, c.threshold, scratch, stream);
    });
    Floats expected = kept_of(host, c.threshold);
    expect_count(count.download()[0], expected.size(), std::ranges::count(host, c.threshold));
    expect_kept(out.download(), std::move(expected));
    trial.expect_work_in_kernels(c.n);
    return trial.activity();
  }

  Case c;
  Trial trial{"{}", describe(c)};
  Floats host = make_input(trial.random(), c.n, c.threshold);
  Array<float> in = trial.input("in", host, c.in_offset);
  Array<float> out = trial.output<float>("out", c.n, c.out_offset);
  Array<std::uint32_t> count = trial.output<std::uint32_t>("count", 1);
  void* scratch = trial.scratch(workbook::scan_scratch_bytes(c.n));
};

Activity check(const Case& c) { return Compacting(c).check(); }

void sample_compact(const Case& c) {
  Sample sample("{}", describe(c));
  const Floats period = make_input(sample.trial.random(), 1021, c.threshold);
  const float* in = sample.input("in", c.n, period, c.in_offset);
  auto* out = sample.output<float>("out", c.n, c.out_offset);
  auto* count = sample.output<std::uint32_t>("count", 1);
  void* scratch = sample.trial.scratch(workbook::scan_scratch_bytes(c.n));
  sample.trial.run([&](cudaStream_t stream) {
    workbook::compact(in, out, count, c.n, c.threshold, scratch, stream);
  });
  if (!Sample::is_whole()) return sample.expect_all_read(in);

  const Floats kept = kept_of(period, c.threshold);
  const std::size_t total =
      c.n / period.size() * kept.size() +
      kept_of(std::span(period).first(c.n % period.size()), c.threshold).size();
  std::uint32_t counted = 0;
  backend::peek(&counted, count, sizeof counted);
  expect_count(counted, total);
  for (std::size_t k = 0; k < std::min<std::size_t>(total, 64); ++k) {
    for (const std::size_t i : {k, total - 1 - k, sample.trial.random().below(total)}) {
      float value = 0;
      backend::peek(&value, out + i, sizeof value);
      expect_none(compare_element("out", i, value, kept[i % kept.size()], 0));
    }
  }
}

Case case_of(const Shape& shape) {
  // A float cannot count past 2^24.
  const float threshold = shape.sides[0] > 1 << 24 ? keeps_nearly_all : keeps_half;
  return {shape.sides[0], threshold, shape.offset(0), shape.offset(1)};
}

}  // namespace

TEST_CASE("compact keeps the values above the threshold, in order", "[answers]") {
  for (const std::size_t n : awkward_sizes) {
    for (const float threshold : {keeps_half, keeps_all}) check({n, threshold});
  }
  for (const std::size_t n : {5, 8193}) {
    for (const float threshold : {keeps_most, keeps_few, keeps_none, keeps_any_padding})
      check({n, threshold});
    check({n, keeps_half, 1, 2});
  }
  check({40'001});
}

TEST_CASE("compact can be captured in a graph", "[answers][graph]") { check({20'011}); }

TEST_CASE("compact takes a million values, whichever block starts first", "[answers][large]") {
  check({.n = 1'100'003, .threshold = keeps_most, .order = StartOrder::backwards});
}

TEST_CASE("compact is right on every path, up to 2^30 values", "[answers][search]") {
  search({.sides = {{1, 1 << 30}},
          .misalignments = {{1, 0}, {0, 1}},
          .is_capturable = true,
          .sample = [](const Shape& shape) { sample_compact(case_of(shape)); },
          .whole = [](const Shape& shape) { check(case_of(shape)); },
          // So many make more than 1,024 tiles of 4,096, and of 16,384.
          .large = {{{(1 << 22) + 5003}}, {{(1 << 24) + 600'011}}},
          .limits = {{{(1 << 30) - 1}}, {{1 << 30}}}});
}

TEST_CASE("compact keeps more than 2^24 values", "[answers][gpu]") {
  check({(1 << 24) + 20'011, keeps_all});
  check({(1 << 22) + 3, keeps_few, 1, 2});
}

TEST_CASE("compact shares the work out", "[technique]") {
  const Activity activity = check({shared_out_size});
  expect_shared_out(activity);
  note_cost(activity);
}

TEST_CASE("compact beats the CPU", "[speed]") {
  Compacting job({fitting(timed_size, 9)});
  const auto timed_call = [&] {
    const std::size_t i = job.trial.random().below(job.c.n);
    job.in.set(i, job.host[i] = -job.host[i]);
    job.check();
    return job.trial.seconds();
  };
  Floats kept(job.c.n);
  const auto by_cpu = [&] {
    compact_on_cpu(job.host, job.c.threshold, kept);
    keep(kept.data());
  };
  expect_speed(timed_call, {{"one CPU core", by_cpu}},
               {6e-9 * static_cast<double>(job.c.n), "GB/s"});
}

TEST_CASE("compact is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 50'001}) check({n});
}

TEST_CASE("compact is profiled", "[.profile]") {
  const std::size_t n = choose({{"size", timed_size, 1}})[0];
  profile_case({6 * static_cast<double>(n), 0}, [&] { sample_compact({n}); });
}

TEST_CASE("compact runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10},
                              {"percent_kept", 50, 0, 100},
                              {"in_offset", 0, 0, 63},
                              {"out_offset", 0, 0, 63}});
  check({chosen[0], 100 - 2 * static_cast<float>(chosen[1]), chosen[2], chosen[3]});
}
