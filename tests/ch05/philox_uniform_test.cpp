#include "chapters/ch05/contract.hpp"
#include "tests/ch05/rivals.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

// A float has enough bits for one match to be no chance.
Finding explained(Finding finding, const std::vector<float>& actual, const Start& right) {
  if (finding.topic != wrong_sequence) return finding;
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

void check(Case& c) {
  const std::size_t n = c["n"];
  const bool is_normal = c["normal"] == 1;
  const Distribution distribution = is_normal ? Distribution::normal : Distribution::uniform;
  const std::uint64_t seed = next_seed(c);
  const std::uint64_t subsequence = next_seed(c);
  const auto out = c.output<float>("out", n);
  c.needs({4 * static_cast<double>(n), operations_of_draw * static_cast<double>(n)});
  race_cpu_generator(c, n);
  c.race(
      "cuRAND's host API",
      [=, &c] { (is_normal ? library_normal : library_uniform)(out, n, c.trial().stream()); }, 0.5);
  c.call([&](cudaStream_t stream) {
    (is_normal ? workbook::philox_normal : workbook::philox_uniform)(out, n, seed, subsequence,
                                                                     stream);
  });
  const double tolerance = is_normal ? 1e-4 : 0;
  if (c.is_sample()) {
    return c.expect(out, [&](std::size_t i) {
      return Expected(philox_values(distribution, seed, subsequence, i / 4 * 4, 4)[i % 4],
                      tolerance);
    });
  }
  const std::vector<float> actual = c.download(out);
  const auto finding = compare_sequence(
      "out", actual, philox_values(distribution, seed, subsequence, 0, n), tolerance);
  expect_none(finding && !is_normal ? explained(*finding, actual, {seed, subsequence}) : finding);
}

// The first size is long enough to show a pattern in what is wrong.
const Tests tests({.parameters = {{.name = "n", .edges = {32}}, variant("normal", "philox_normal")},
                   .check = check,
                   .unaligned = {"out"},
                   .patterns = seed_patterns,
                   .is_capturable = true,
                   .cost = [](const Shape& shape) { return 4 * shape.sides[0]; },
                   .small = each_of(awkward_sizes),
                   .large = {{{140'003}}},
                   .varied = {{{37}}},
                   .ordinary = {{{5001}}},
                   .timed = {{{1 << 25}}},
                   .rival_speeds = {{"one CPU core", {2.07, 2.07}},
                                    {"cuRAND's host API", {2380, 1700}}},
                   .is_shrunk = false});

}  // namespace
