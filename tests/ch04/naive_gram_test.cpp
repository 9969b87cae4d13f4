#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::naive_gram;

namespace {

void technique(const Problem& problem) {
  constexpr std::size_t variables = 96;
  const Activity activity = problem.run({{16, variables}});
  expect_threads(activity, variables * (variables + 1) / 2);
  note_cost(activity);
}

const Tests tests([] {
  Problem problem = gram_problem(naive_gram, 1 << 16, 1 << 15);
  problem.large.insert(problem.large.end(), {{{1 << 16, 3}, {}, Pattern::fractions}, {{3, 257}}});
  problem.on_gpu = {{{1003, 1025}}};
  problem.timed = {{{20'000, 512}}};
  problem.rival_speeds = {{"one CPU core", {11.8}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
