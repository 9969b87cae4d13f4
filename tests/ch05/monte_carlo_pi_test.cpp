#include <algorithm>
#include <cmath>
#include <numbers>

#include "chapters/ch05/contract.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch05/rivals.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

// A sample within a few roundings of the circle may count either way.
Range right_hits(std::uint64_t samples, std::uint64_t seed, std::uint64_t first = 0) {
  constexpr std::uint64_t piece = 4096;
  constexpr double margin = 0x1p-22;
  Range hits;
  for (std::uint64_t start = first; start < samples; start += piece) {
    const auto draws = philox_values(Distribution::uniform, seed, 0, 2 * start,
                                     2 * std::min(piece, samples - start));
    for (std::size_t i = 0; i < draws.size(); i += 2) {
      const double square = double{draws[i]} * draws[i] + double{draws[i + 1]} * draws[i + 1];
      hits.least += square <= 1 - margin ? 1 : 0;
      hits.most += square <= 1 + margin ? 1 : 0;
    }
  }
  return hits;
}

// Seven standard deviations either side of the mean: for more samples than the CPU can count.
Range likely_hits(std::uint64_t samples) {
  constexpr double chance = std::numbers::pi / 4;
  const double mean = chance * static_cast<double>(samples);
  const double spread = 7 * std::sqrt(mean * (1 - chance));
  return {static_cast<std::uint64_t>(std::max(0.0, mean - spread)),
          static_cast<std::uint64_t>(mean + spread)};
}

std::uint64_t run_once(Trial& trial, const Array<unsigned long long>& hits, std::uint64_t samples,
                       std::uint64_t seed) {
  trial.run([&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, samples, seed, stream); });
  return hits.download()[0];
}

// One count says little. But whether a single sample hits, under many seeds, names its source.
std::optional<Mistake> source_of(std::uint64_t sample, Trial& trial,
                                 const Array<unsigned long long>& hits) {
  const auto mistakes = [&](std::uint64_t seed) {
    std::vector<Mistake> all = likely_mistakes({seed, 0, 2 * sample});
    all.push_back(
        {{seed, sample, 0}, "from a subsequence for each thread, not from subsequence 0"});
    all.push_back({{seed + sample, 0, 0}, "from a seed for each thread"});
    all.push_back({{seed, 0, sample}, "from draw i onwards for sample i, not from draw 2i"});
    all.push_back({{seed, 0, 2 * sample}, ""});
    return all;
  };
  std::vector<bool> fits(mistakes(UINT64_MAX).size(), true);
  for (int round = 0; round < 48; ++round) {
    const std::uint64_t seed = trial.random().next() | std::uint64_t{1} << 63;
    const std::uint64_t before = sample == 0 ? 0 : run_once(trial, hits, sample, seed);
    const std::uint64_t is_hit = run_once(trial, hits, sample + 1, seed) - before;
    for (std::size_t i = 0; const Mistake& mistake : mistakes(seed)) {
      const std::vector<float> xy = device_uniforms(2, mistake.start);
      if (is_hit != (xy[0] * xy[0] + xy[1] * xy[1] <= 1 ? 1 : 0)) fits[i] = false;
      ++i;
    }
  }
  const std::size_t first = std::ranges::find(fits, true) - fits.begin();
  return fits.back() || first == fits.size() ? std::nullopt
                                             : std::optional(mistakes(UINT64_MAX)[first]);
}

class Estimate {
 public:
  explicit Estimate(std::uint64_t samples)
      : trial("samples = {}", samples),
        hits(trial.output<unsigned long long>("hits", 1)),
        samples_(samples) {}

  // Each call has a new seed.
  void check() { check(trial.random().next()); }

  std::uint64_t check(std::uint64_t seed) {
    if (samples_ > UINT32_MAX) suspect({topic::past_32_bits, "the counts do not fit in 32 bits"});
    const unsigned long long count = run_once(trial, hits, samples_, seed);
    const auto [least, most] =
        samples_ <= 1 << 26 ? right_hits(samples_, seed) : likely_hits(samples_);
    expect(!is_garbage(count), {topic::nothing_written, "*hits is never written"});
    if (count < least || count > most) {
      fail(explained({topic::wrong_count,
                      fmt::format("*hits is {}, but should be {}", count,
                                  least == most ? std::to_string(least)
                                                : fmt::format("from {} to {}", least, most))}));
    }
    SUCCEED();
    trial.expect_work_in_kernels(samples_);
    return count;
  }

  Trial trial;
  Array<unsigned long long> hits;

 private:
  Finding explained(Finding finding) {
    for (const std::uint64_t sample : {0, 1, 2}) {
      const auto mistake = source_of(sample, trial, hits);
      if (mistake && (mistake->start.seed != 0 || counts_as_with_seed_0()))
        return with_cause(finding, {0, 0}, *mistake);
    }
    return finding;
  }

  // A sample that is left out, or counted anyway, is the same under every seed too.
  bool counts_as_with_seed_0() {
    return std::ranges::all_of(std::array{100, 1001}, [&](std::uint64_t samples) {
      const std::uint64_t count = run_once(trial, hits, samples, UINT64_MAX);
      const auto [least, most] = right_hits(samples, 0);
      return least <= count && count <= most;
    });
  }

  std::uint64_t samples_;
};

// Where the hits cannot be counted, more samples must at least change what the card is asked to do.
void expect_more_work(Trial& trial, unsigned long long* hits, std::uint64_t samples,
                      std::uint64_t seed) {
  const Activity before = trial.activity();
  const std::uint64_t more = samples + (1 << 20);
  trial.run([&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, more, seed, stream); });
  expect(!is_same_work(before, trial.activity(), "hits"),
         {topic::wrong_count,
          fmt::format("your kernels are given the same work as with samples = {}, so one of "
                      "the two counts is wrong",
                      more),
          before.launches.empty() ? sim::Trace() : before.launches.back().where});
}

void check_sample(const Shape& shape) {
  const std::uint64_t samples = shape.sides[0];
  if (samples > UINT32_MAX) backend::count_activity();
  Sample sample("samples = {}", samples);
  const auto hits = sample.trial.output<unsigned long long>("hits", 1);
  if (samples > UINT32_MAX) suspect({topic::past_32_bits, "the counts do not fit in 32 bits"});
  const std::uint64_t seed = sample.trial.random().next();
  sample.trial.run(
      [&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, samples, seed, stream); });
  if (!sample.is_whole()) {
    if (samples > UINT32_MAX) expect_more_work(sample.trial, hits, samples, seed);
    return;
  }
  const auto [least, most] = samples <= 1 << 22 ? right_hits(samples, seed) : likely_hits(samples);
  const std::uint64_t count = hits.download()[0];
  expect(least <= count && count <= most,
         {topic::wrong_count,
          fmt::format("*hits is {}, but should be from {} to {}", count, least, most)});
}

}  // namespace

TEST_CASE("monte_carlo_pi counts the hits among exactly the samples asked for", "[answers]") {
  for (const std::size_t samples : awkward_sizes) Estimate(samples).check();
}

TEST_CASE("monte_carlo_pi can be captured in a graph", "[answers][graph]") {
  Estimate(1027).check();
}

TEST_CASE("the count does not depend on the launch shape", "[answers][large]") {
  Estimate(100'003).check();
}

TEST_CASE("monte_carlo_pi is right on every path, past 2^33 samples", "[answers][search]") {
  constexpr std::uint64_t most = (std::uint64_t{1} << 33) + 1;
  search({.sides = {{1, most}},
          .is_capturable = true,
          .cost = [](const Shape& shape) { return 8 * shape.sides[0]; },
          .sample = check_sample,
          .whole = [](const Shape& shape) { Estimate(shape.sides[0]).check(); },
          // So many that a capped grid's threads have long runs of them.
          .large = {{{(1 << 23) + 1}}},
          .limits = {{{most}}}});
}

TEST_CASE("monte_carlo_pi counts past 2^32", "[answers][gpu]") {
  Estimate(10'000'001).check();

  // The CPU cannot count so many, but it can count what a few million more samples add.
  constexpr std::uint64_t many = (std::uint64_t{1} << 33) + 1'000'000'001;
  constexpr std::uint64_t more = 1 << 24;
  constexpr std::uint64_t slack = 100;  // for samples on the circle that change sides between calls
  const std::uint64_t seed = Random(options().seed, "past 2^32").next();
  const std::uint64_t before = Estimate(many).check(seed);
  Estimate larger(many + more);
  const std::uint64_t added = larger.check(seed) - before;
  const auto [least, most] = right_hits(many + more, seed, many);
  expect(least <= added + slack && added <= most + slack,
         {topic::wrong_count,
          fmt::format("the last {} samples add {} hits, but should add {}", more, added, least)});
}

TEST_CASE("monte_carlo_pi stores no samples", "[technique]") {
  // A fixed amount of memory for counts or states is fine. An amount that follows the samples is
  // not.
  constexpr std::uint64_t samples = 16'384;
  const auto allocated = [](std::uint64_t count) {
    Estimate estimate(count);
    estimate.check();
    if (count == samples) note_cost(estimate.trial.activity());
    return estimate.trial.activity().bytes_allocated;
  };
  const std::uint64_t fewer = allocated(samples);
  const std::uint64_t more = allocated(2 * samples);
  expect_technique(
      more < fewer + samples * sizeof(float),
      {topic::samples_stored,
       fmt::format("{} bytes are allocated, against {} for half as many samples", more, fewer)});
}

TEST_CASE("monte_carlo_pi reaches half the speed of generating and then counting", "[speed]") {
  const std::size_t samples = fitting(1 << 25, 2 * sizeof(float));
  const workbook::DeviceBuffer<float> draws(2 * samples);
  Estimate estimate(samples);
  const auto timed_call = [&] {
    estimate.check();
    return estimate.trial.seconds();
  };
  const auto on_cpu = [&] {
    const Range hits = right_hits(samples, 1);
    keep(&hits);
  };
  expect_speed(
      timed_call,
      {{"one CPU core", on_cpu},
       {"cuRAND and CUB",
        [&] { library_pi(estimate.hits, draws.data(), samples, estimate.trial.stream()); }, 0.5}},
      {1e-9 * static_cast<double>(samples), "billion samples/s"});
}

TEST_CASE("monte_carlo_pi is right in ordinary cases", "[.ordinary]") { Estimate(20'001).check(); }

TEST_CASE("monte_carlo_pi is profiled", "[.profile]") {
  const std::size_t samples = choose({{"size", 1 << 25, 1, std::uint64_t{1} << 40}})[0];
  profile_case({.operations = 2 * operations_of_draw * static_cast<double>(samples)},
               [&] { check_sample({{samples}}); });
}

TEST_CASE("monte_carlo_pi runs a chosen case", "[.run]") {
  Estimate(choose({{"size", 1000, 0, std::uint64_t{1} << 40}})[0]).check();
}
