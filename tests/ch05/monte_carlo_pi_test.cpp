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

class Estimate {
 public:
  explicit Estimate(std::uint64_t samples)
      : trial("samples = {}", samples),
        hits(trial.output<unsigned long long>("hits", 1)),
        samples_(samples) {}

  // Each call has a new seed.
  void check() { check(trial.random().next()); }

  std::uint64_t check(std::uint64_t seed) {
    if (samples_ > UINT32_MAX) suspect({"past-32-bits", "the counts do not fit in 32 bits"});
    trial.run([&](cudaStream_t stream) { workbook::monte_carlo_pi(hits, samples_, seed, stream); });
    const unsigned long long count = hits.download()[0];
    const auto [least, most] =
        samples_ <= 1 << 26 ? right_hits(samples_, seed) : likely_hits(samples_);
    expect(!is_garbage(count), {"nothing-written", "*hits is never written"});
    expect(least <= count && count <= most,
           {"wrong-count", fmt::format("*hits is {}, but should be {}", count,
                                       least == most ? std::to_string(least)
                                                     : fmt::format("from {} to {}", least, most))});
    trial.expect_work_in_kernels(samples_);
    return count;
  }

  Trial trial;
  Array<unsigned long long> hits;

 private:
  std::uint64_t samples_;
};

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
         {"wrong-count",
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
      {"samples-stored",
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

TEST_CASE("monte_carlo_pi runs a chosen case", "[.run]") {
  Estimate(choose({{"size", 1000, 0, std::uint64_t{1} << 40}})[0]).check();
}
