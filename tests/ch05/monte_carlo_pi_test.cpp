#include <algorithm>
#include <cmath>
#include <numbers>

#include "chapters/ch05/contract.hpp"
#include "common/grading/backend.hpp"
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

std::uint64_t run_once(Trial& trial, unsigned long long* hits, std::uint64_t samples,
                       std::uint64_t seed) {
  trial.run([&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, samples, seed, stream); });
  std::uint64_t count = 0;
  backend::peek(&count, hits, sizeof count);
  return count;
}

// One count says little. But whether a single sample hits, under many seeds, names its source.
std::optional<Mistake> source_of(std::uint64_t sample, Trial& trial, unsigned long long* hits) {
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

Finding explained(const Finding& finding, Trial& trial, unsigned long long* hits) {
  // A sample that is left out, or counted anyway, is the same under every seed too.
  const auto counts_as_with_seed_0 = [&](std::uint64_t samples) {
    const std::uint64_t count = run_once(trial, hits, samples, UINT64_MAX);
    const auto [least, most] = right_hits(samples, 0);
    return least <= count && count <= most;
  };
  for (const std::uint64_t sample : {0, 1, 2}) {
    const auto mistake = source_of(sample, trial, hits);
    if (mistake &&
        (mistake->start.seed != 0 || (counts_as_with_seed_0(100) && counts_as_with_seed_0(1001))))
      return with_cause(finding, {0, 0}, *mistake);
  }
  return finding;
}

// Where the hits cannot be counted, more samples must at least change what the card is asked to do.
void expect_more_work(Trial& trial, unsigned long long* hits, std::uint64_t samples,
                      std::uint64_t seed) {
  const Activity before = trial.activity();
  const std::uint64_t more = samples + (1 << 20);
  trial.run([&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, more, seed, stream); });
  expect(!is_same_work(before, trial.activity(), "hits"),
         {wrong_count,
          fmt::format("your kernels are given the same work as with samples = {}, so one of "
                      "the two counts is wrong",
                      more),
          before.launches.empty() ? sim::Trace() : before.launches.back().where});
}

void check(Case& c, std::uint64_t seed) {
  const std::uint64_t samples = c["samples"];
  if (samples > UINT32_MAX) backend::count_activity();
  const auto hits = c.output<unsigned long long>("hits", 1);
  if (samples > UINT32_MAX) suspect({topic::past_32_bits, "the counts do not fit in 32 bits"});
  c.works_on(samples);
  c.needs({.operations = 2 * operations_of_draw * static_cast<double>(samples)});
  c.rate(1e-9 * static_cast<double>(samples), "billion samples/s");
  c.race("one CPU core", [=] { keep(std::array{right_hits(samples, 1)}.data()); });
  auto* draws =
      static_cast<float*>(c.is_timed() ? c.scratch(2 * samples * sizeof(float)) : nullptr);
  c.race("cuRAND and CUB", [=, &c] { library_pi(hits, draws, samples, c.trial().stream()); }, 0.5);
  c.call([&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, samples, seed, stream); });
  if (!c.is_whole())
    return samples > UINT32_MAX ? expect_more_work(c.trial(), hits, samples, seed) : void();

  const unsigned long long count = c.download(hits)[0];
  const auto [least, most] = samples <= (c.is_sample() ? 1 << 22 : 1 << 26)
                                 ? right_hits(samples, seed)
                                 : likely_hits(samples);
  expect(!is_garbage(count), {topic::nothing_written, "*hits is never written"});
  if (least <= count && count <= most) return;
  const Finding finding{wrong_count,
                        fmt::format("*hits is {}, but should be {}", count,
                                    least == most ? std::to_string(least)
                                                  : fmt::format("from {} to {}", least, most))};
  fail(c.is_sample() ? finding : explained(finding, c.trial(), hits));
}

// A stored sample is known by its value, wherever it is read back from.
void expect_draws_not_read(Problem problem, std::uint64_t samples) {
  problem.check = [](Case& c) {
    const std::uint64_t seed = next_seed(c);
    backend::watch({philox_values(Distribution::uniform, seed, 0, c["samples"], 4), {}});
    check(c, seed);
  };
  const Activity activity = problem.run({{samples}});
  // One draw may equal some other word by chance.
  const auto is_read = [](const auto& draw) { return !draw.second.empty(); };
  expect_technique(std::ranges::count_if(activity.readers, is_read) < 2,
                   {samples_stored, "a kernel reads the samples back from global memory",
                    main_launch(activity).where});
}

// A fixed amount of memory for counts or states is fine. An amount that follows the samples is not.
void technique(const Problem& problem) {
  constexpr std::uint64_t samples = 16'384;
  const Activity fewer = problem.run({{samples}});
  note_cost(fewer);
  const std::uint64_t more = problem.run({{2 * samples}}).bytes_allocated;
  expect_technique(
      more < fewer.bytes_allocated + samples * sizeof(float),
      {samples_stored, fmt::format("{} bytes are allocated, against {} for half as many samples",
                                   more, fewer.bytes_allocated)});
  expect_draws_not_read(problem, samples);
}

constexpr std::uint64_t past_33_bits = (std::uint64_t{1} << 33) + 1;

const Tests tests({.parameters = {{.name = "samples",
                                   .most = std::uint64_t{1} << 40,
                                   .most_searched = past_33_bits}},
                   .check = [](Case& c) { check(c, next_seed(c)); },
                   .patterns = seed_patterns,
                   .is_capturable = true,
                   .cost = [](const Shape& shape) { return 8 * shape.sides[0]; },
                   // So many that a capped grid's threads have long runs of them.
                   .huge = {{{(1 << 23) + 1}}},
                   .varied = {{{1027}}},
                   .limits = {{{past_33_bits}}},
                   .ordinary = {{{20'001}}},
                   .timed = {{{1 << 25}}},
                   .rival_speeds = {{"one CPU core", {0.0869}}, {"cuRAND and CUB", {166}}},
                   .shown = {{1000}},
                   .is_shrunk = false,
                   .technique = technique});

}  // namespace

// The CPU cannot count so many, but it can count what a few million more samples add.
TEST_CASE("monte_carlo_pi counts past 2^32", "[answers][gpu]") {
  constexpr std::uint64_t many = past_33_bits + 1'000'000'000;
  constexpr std::uint64_t more = 1 << 24;
  constexpr std::uint64_t slack = 100;  // for samples on the circle that change sides between calls
  Trial trial("samples = {}", many + more);
  suspect({topic::past_32_bits, "the counts do not fit in 32 bits"});
  const auto hits = trial.output<unsigned long long>("hits", 1);
  const std::uint64_t seed = trial.random().next();
  const std::uint64_t all = run_once(trial, hits, many + more, seed);
  const Range likely = likely_hits(many + more);
  expect(likely.least <= all && all <= likely.most,
         {wrong_count,
          fmt::format("*hits is {}, but should be from {} to {}", all, likely.least, likely.most)});
  const std::uint64_t added = all - run_once(trial, hits, many, seed);
  const auto [least, most] = right_hits(many + more, seed, many);
  expect(least <= added + slack && added <= most + slack,
         {wrong_count,
          fmt::format("the last {} samples add {} hits, but should add {}", more, added, least)});
}
