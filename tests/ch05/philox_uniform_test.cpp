#include <algorithm>

#include "chapters/ch05/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch05/rivals.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

constexpr std::array distributions{Distribution::uniform, Distribution::normal};

// A float has enough bits for one match to be no chance.
Finding explained(Finding finding, const std::vector<float>& actual, const Start& right) {
  if (finding.topic != topic::wrong_sequence) return finding;
  for (const Mistake& mistake : likely_mistakes(right)) {
    if (device_uniforms(1, mistake.start)[0] == actual[0])
      return with_cause(finding, right, mistake);
  }
  const std::vector<float> draws =
      device_uniforms(std::min<std::size_t>(8 * actual.size(), 1 << 14), right);
  const auto wrong = std::ranges::mismatch(actual, draws).in1;
  const auto draw = wrong == actual.end() ? draws.end() : std::ranges::find(draws, *wrong);
  if (draw != draws.end())
    finding.text +=
        fmt::format(".\nThat is draw {} of the right subsequence", draw - draws.begin());
  return finding;
}

const char* name_of(Distribution distribution) {
  return distribution == Distribution::uniform ? "philox_uniform" : "philox_normal";
}

const char* offset_text(std::size_t offset) {
  return offset == 0 ? "" : ", and a pointer that is not a multiple of 16";
}

auto function_for(Distribution distribution) {
  return distribution == Distribution::uniform ? workbook::philox_uniform : workbook::philox_normal;
}

class Fill {
 public:
  Fill(Distribution distribution, std::size_t n, std::size_t offset = 0)
      : trial("{} and n = {}{}", name_of(distribution), n, offset_text(offset)),
        out(trial.output<float>("out", n, offset)),
        distribution_(distribution),
        n_(n) {}

  // Each call has a new seed and subsequence.
  void check() {
    const bool uniform = distribution_ == Distribution::uniform;
    const std::uint64_t seed = trial.random().next();
    const std::uint64_t subsequence = trial.random().next();
    trial.run([&](cudaStream_t stream) {
      function_for(distribution_)(out, n_, seed, subsequence, stream);
    });
    const std::vector<float> actual = out.download();
    const auto finding = compare_sequence(
        "out", actual, philox_values(distribution_, seed, subsequence, 0, n_), uniform ? 0 : 1e-4);
    expect_none(finding && uniform ? explained(*finding, actual, {seed, subsequence}) : finding);
    trial.expect_work_in_kernels(n_);
  }

  Trial trial;
  Array<float> out;

 private:
  Distribution distribution_;
  std::size_t n_;
};

void check_sample(Distribution distribution, const Shape& shape) {
  const std::size_t n = shape.sides[0];
  Sample sample("{} and n = {}{}", name_of(distribution), n, offset_text(shape.offset(0)));
  auto* out = sample.output<float>("out", n, shape.offset(0));
  const std::uint64_t seed = sample.trial.random().next();
  const std::uint64_t subsequence = sample.trial.random().next();
  sample.trial.run(
      [&](cudaStream_t stream) { function_for(distribution)(out, n, seed, subsequence, stream); });
  sample.expect_all_written(out);
  const auto draw = [&](std::size_t i) {
    return philox_values(distribution, seed, subsequence, i / 4 * 4, 4)[i % 4];
  };
  sample.expect_values(out, draw, distribution == Distribution::uniform ? 0 : 1e-4);
}

}  // namespace

TEST_CASE("philox_uniform and philox_normal give draw i at out[i], for any n", "[answers]") {
  for (const Distribution distribution : distributions) {
    Fill(distribution, 32)
        .check();  // first, as it is long enough to show a pattern in what is wrong
    for (const std::size_t n : awkward_sizes) Fill(distribution, n).check();
    for (const std::size_t offset : {1, 2, 3}) Fill(distribution, 37, offset).check();
  }
}

TEST_CASE("philox_uniform and philox_normal can be captured in a graph", "[answers][graph]") {
  for (const Distribution distribution : distributions) Fill(distribution, 1027).check();
}

TEST_CASE("the values do not depend on the launch shape", "[answers][large]") {
  for (const Distribution distribution : distributions) Fill(distribution, 140'003).check();
}

TEST_CASE("philox_uniform and philox_normal are right on every path, up to 2^30 values",
          "[answers][search]") {
  for (const Distribution distribution : distributions) {
    search({.sides = {{1, 1 << 30}},
            .misalignments = {{1}, {2}},
            .is_capturable = true,
            .cost = [](const Shape& shape) { return 4 * shape.sides[0]; },
            .sample = [=](const Shape& shape) { check_sample(distribution, shape); },
            .whole =
                [=](const Shape& shape) {
                  Fill(distribution, shape.sides[0], shape.offset(0)).check();
                },
            .limits = {{{(1 << 30) - 1}}, {{1 << 30}}}});
  }
}

TEST_CASE("philox_uniform and philox_normal give millions of values", "[answers][gpu]") {
  for (const Distribution distribution : distributions) Fill(distribution, 5'000'003, 1).check();
}

TEST_CASE("philox_uniform and philox_normal reach half the speed of cuRAND's host API", "[speed]") {
  const std::size_t n = fitting(1 << 25, sizeof(float));
  std::vector<float> values(n);
  for (const Distribution distribution : distributions) {
    Fill fill(distribution, n);
    const auto timed_call = [&] {
      fill.check();
      return fill.trial.seconds();
    };
    const auto library = distribution == Distribution::uniform ? library_uniform : library_normal;
    expect_speed(timed_call,
                 {{"one CPU core", [&] { fill_on_cpu(values, 1); }},
                  {"cuRAND's host API", [&] { library(fill.out, n, fill.trial.stream()); }, 0.5}},
                 {1e-9 * static_cast<double>(n * sizeof(float)), "GB/s"});
  }
}

TEST_CASE("philox_uniform is right in ordinary cases", "[.ordinary]") {
  for (const Distribution distribution : distributions) Fill(distribution, 5001).check();
}

TEST_CASE("philox_uniform is profiled", "[.profile]") {
  const std::size_t n = choose({{"size", 1 << 25, 1}})[0];
  const auto draws = static_cast<double>(n);
  for (const Distribution distribution : distributions)
    profile_case({draws * sizeof(float), draws * operations_of_draw},
                 [&] { check_sample(distribution, {{n}}); });
}

TEST_CASE("philox_uniform runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"normal", 0, 0, 1}, {"offset", 0, 0, 63}});
  Fill(distributions.at(chosen[1]), chosen[0], chosen[2]).check();
}
