#include "common/grading/problems/softmax.hpp"

#include "chapters/ch08/contract.hpp"

using namespace grading;
using namespace grading::softmax;

namespace {

void technique(const Problem& problem) {
  for (const std::size_t columns : {5, 5000, 1024}) {
    const Activity activity = problem.run(plain_shape(12, columns));
    expect_one_launch(activity, not_fused);
    if (columns != 1024) continue;
    for (const char* buffer : {"in", "out"}) expect_coalesced(activity, buffer);
    note_cost(activity);
  }
}

const Tests tests([] {
  Problem problem = softmax_problem(workbook::softmax, [](std::size_t) { return 0.0; });
  problem.timed = {plain_shape(timed_values / 1000, 1000)};
  problem.rival_speeds = {{"one CPU core", {1.34}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
