#include "chapters/ch08/contract.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch08/overlap.hpp"
#include "tests/ch08/rivals.hpp"
#include "tests/ch08/xorshift.hpp"

using namespace grading;
using namespace ch08;

namespace {

void check(Case& c) {
  const std::size_t n = c["n"];
  const int rounds = c.integer("rounds");
  const auto values = c.on_host<std::uint32_t>("host_pinned", n, Memory::pinned);
  c.needs({});  // the least time of the stages in turn is no limit here
  c.rate(1e-9 * static_cast<double>(n) * rounds, "billion rounds/s");
  c.race("the same work in turn", [=] { scramble_in_turn(values, n, rounds); }, 1.1);
  c.call_blocking([&] { workbook::streamed_scramble(values, n, rounds); });

  const auto right = [&](std::size_t i) { return scrambled(values[i], rounds); };
  c.expect(values, right, [&](const Finding& plain, const auto& actual, std::size_t i) -> Finding {
    if (std::ranges::equal(actual, values.period))
      return {topic::nothing_written, "host_pinned is unchanged when the call returns"};
    if (actual[i] == values[i]) return plain.with("It is as it was before the call");
    for (std::size_t k = 0; k < n && !c.is_sample() && is_telling(c.shape().pattern); ++k) {
      if (actual[i] == right(k))
        return plain.with(fmt::format("That is the right result for host_pinned[{}]", k));
    }
    return plain;
  });
  expect(!backend::is_simulator || c.is_sample() || c.trial().activity().bytes_written >= 4 * n,
         {topic::cpu_work, "no kernel writes the values"});
}

void technique(const Problem& problem) {
  constexpr std::size_t n = 1 << 22;
  expect_overlap(backend::record_work([&] { problem.run({{n}}); }), n * sizeof(std::uint32_t));
}

const Tests tests(
    {.parameters = {{"n"}, setting("rounds", 1, 1 << 30, {1, 7})},
     .check = check,
     .patterns = patterns::whole_numbers,
     // Other tests run the middle sizes whole.
     .cost = [](const Shape& shape) { return shape.sides[0] * (15 + shape.sides[1]); },
     .small = {{{3, 301}}},
     // The contract allows pieces of 2^21, and the fifth may reuse one of four buffers.
     .large = {{{(1 << 23) + 1003}}},
     .huge = {{{(1 << 24) + 1}}},
     // Pinning memory takes a real machine a long time.
     .limits = {{{backend::is_simulator ? 1U << 30 : (1U << 27) + 1}}},
     .ordinary = {{{1024, 3}}, {{1 << 20, 3}}},
     .timed = {{{1 << 26, 256}}},
     .rival_speeds = {{"the same work in turn", {1150}}},
     .shown = {{10, 3}},
     .technique = technique});

}  // namespace
