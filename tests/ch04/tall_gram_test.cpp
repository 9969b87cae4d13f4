#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::tall_gram;

namespace {

void technique(const Problem& problem) {
  constexpr std::size_t cases = 1 << 17;
  const Activity activity = problem.run({{cases, 3}});
  expect_at_most(times_loaded(activity, "x", 3 * cases * sizeof(float)), 1.1, topic::no_reuse,
                 "each element of x is read {:.3g} times");
  expect_several_blocks(activity, topic::not_split);
  note_cost(activity);
}

const Tests tests([] {
  Problem problem = gram_problem(tall_gram, 1 << 30, 8, 0.5);
  problem.is_capturable = true;
  problem.large.push_back({{40'000, 8}, {}, Pattern::fractions});
  problem.huge = {{{(1 << 22) + 3, 2}}};
  problem.on_gpu = {{{(1 << 26) + 1, 1}}, {{1'000'003, 8}}};
  problem.ordinary = {{{20'001, 3}}, {{20'001, 6}}};
  problem.timed = {{{1 << 23, 8}}};
  problem.rival_speeds = {{"one CPU core", {10.2}}, {"cuBLAS", {843}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
