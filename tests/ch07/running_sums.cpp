#include "tests/ch07/running_sums.hpp"

#include <numeric>

#include "tests/ch07/rivals.hpp"

using namespace grading;

namespace ch07 {
namespace {

using Sums = std::vector<std::uint32_t>;

void check(Case& c, decltype(&workbook::scan) scan, double library_share) {
  const std::size_t n = c["n"];
  const auto in = c.input<std::uint32_t>("in", n, {.most_by_hand = 300});
  const auto out = c.output<std::uint32_t>("out", n);
  void* scratch = c.scratch(workbook::scan_scratch_bytes(n));
  c.race("one CPU core", [=, sums = Sums()]() mutable {
    sums.resize(n);
    std::inclusive_scan(in.period.begin(), in.period.end(), sums.begin());
  });
  if (library_share > 0)
    c.race("CUB", [=, &c] { library_scan(in, out, n, c.trial().stream()); }, library_share);
  c.call([&](cudaStream_t stream) { scan(in, out, n, scratch, stream); });

  Sums sums(in.period.size());
  std::inclusive_scan(in.period.begin(), in.period.end(), sums.begin());
  const auto right = [&](std::size_t i) {
    return static_cast<std::uint32_t>(i / sums.size() * sums.back() + sums[i % sums.size()]);
  };
  c.expect(out, right, [&](const Finding& plain, const Sums& actual, std::size_t i) -> Finding {
    if (plain.topic != topic::wrong_value) return plain;
    if (i == 0 && actual[0] == 0 && actual.back() == right(n - 1) - in[n - 1])
      return {not_inclusive, fmt::format("out[0] is 0, but should be {}.\nThe sum must include "
                                         "in[0] itself: the scan is inclusive",
                                         in[0])};
    // A tile starts at a multiple of 32. Trying every start would find one by chance.
    for (std::size_t start = 32; start <= i && is_telling(c.shape().pattern); start += 32) {
      if (actual[i] == right(i) - right(start - 1))
        return plain.with(lost_carry,
                          fmt::format("It is missing the sum of in[0] to in[{}]", start - 1));
    }
    return plain.with(
        fmt::format("in[{}] is {}", i, in[i]) +
        (i == 0 ? "" : fmt::format(", and out[{}] is {}, which is right", i - 1, actual[i - 1])));
  });
}

}  // namespace

Problem scan_problem(decltype(&workbook::scan) scan, double library_share) {
  return {.parameters = {{"n"}},
          .check = [=](Case& c) { check(c, scan, library_share); },
          .unaligned = {"in", "out"},
          .patterns = patterns::whole_numbers,
          .is_capturable = true,
          .small = each_of({8192, 8193, 16'385, 40'001}),
          .varied = {{{5}}, {{9001}}},
          .ordinary = each_of({1000, 50'001})};
}

}  // namespace ch07
