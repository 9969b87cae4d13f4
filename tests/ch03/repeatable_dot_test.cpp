#include "common/grading/sampling.hpp"
#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

// Fractions of very different sizes. The second half of the products nearly cancels the first, so
// the last bits of every partial sum show in the total, and with them the order of the additions.
Values<float> cancelling(bool is_second) {
  return {[is_second](Random& random, std::size_t count) {
    std::vector<float> values =
        generate<float>({.most_exponent = is_second ? 0 : 40}, Pattern::spread, random, count);
    for (std::size_t i = 0; i < count / 2; ++i)
      values[count - 1 - i] = is_second ? values[i] : -values[i];
    if (count % 2 == 1) values[count / 2] = 0;
    return values;
  }};
}

void expect_same_bits(Case& c) {
  backend::count_activity();  // so that a sample can show the atomic too
  const std::size_t n = c["n"];
  const auto a = c.input<float>("a", n, cancelling(false));
  const auto b = c.input<float>("b", n, cancelling(true));
  const auto result = c.output<float>("result", 1);
  void* scratch = c.scratch(workbook::scratch_bytes);
  float first = 0;
  for (int call = 1; call <= (c.is_sample() ? 2 : 5); ++call) {
    c.call(
        [&](cudaStream_t stream) { workbook::repeatable_dot(a, b, result, n, scratch, stream); });
    if (!c.is_whole()) return;
    const float sum = c.is_sample() ? c.download(result)[0] : expect_dot_product(c, result, a, b);
    if (call == 1) first = sum;
    const Activity& seen = c.trial().activity();
    expect(sum == first,
           {not_repeatable,
            fmt::format("the first call gives {}, and call {} gives {}", first, call, sum),
            seen.float_atomic_at.empty() ? seen.global_atomic_at : seen.float_atomic_at});
  }
}

void check(Case& c) {
  if (c["repeated"] == 1) return expect_same_bits(c);
  check_dot<float>(c, workbook::repeatable_dot, 0.5);
}

const Tests tests({.parameters = {{"n"}, variant("repeated", "products that nearly cancel")},
                   .check = check,
                   .unaligned = {"a", "b", "result"},
                   .patterns = patterns::factors,
                   .is_capturable = true,
                   .small = {{{9001, 1}}, {{40'000, 1}}},
                   .large = {{{1'000'003, 0}}, {{200'003, 1}}},
                   // The blocks of a capped grid go round more than once.
                   .huge = {{{stalling_size, 0}}, {{(1 << 23) + 5, 1}}},
                   .varied = {{{1, 0}}, {{5, 0}}, {{1030, 0}}},
                   .timed = {{{timed_size, 0}}},
                   .rival_speeds = {{"one CPU core", {12.4}}, {"cuBLAS", {2780}}},
                   .shown = {{1000, 1}}});

}  // namespace
