#include "chapters/ch08/contract.hpp"
#include "common/grading/problems/softmax.hpp"
#include "tests/ch08/topics.hpp"

using namespace grading;
using namespace grading::softmax;
using namespace ch08;

namespace {

void technique(const Problem& problem) {
  for (const std::size_t columns : {32, 1024, 4096, 5000, 70'001}) {
    const std::size_t rows = std::max<std::size_t>(16'384 / columns, 2);
    const std::size_t bytes = rows * columns * sizeof(float);
    const Activity activity = problem.run(plain_shape(rows, columns));
    const sim::Trace& where = main_launch(activity).where;
    const double loads = times_loaded(activity, "in", bytes);
    if (columns <= 4096)
      expect_at_most(loads, 1.5, read_again,
                     "each value of in is loaded {:.3g} times on average, but once is enough",
                     where);
    expect_at_most(loads, 2.5, read_three_times,
                   "each value of in is loaded {:.3g} times on average, but twice is enough",
                   where);
    expect_at_most(
        static_cast<double>(activity.bytes_written) / static_cast<double>(bytes), 1.5, not_fused,
        "{:.3g} values are stored to global memory per result, but one is enough", where);
    if (columns != 1024) continue;
    for (const char* buffer : {"in", "out"}) expect_coalesced(activity, buffer);
    note_cost(activity);
  }
}

const Tests tests([] {
  Problem problem = softmax_problem(
      workbook::fast_softmax, [](std::size_t columns) { return columns <= 1000 ? 0.4 : 0.25; });
  // Each call's rows need more shared memory than the last's.
  for (const std::size_t columns : {9001, 11'003, 13'001, 15'013, 24'001})
    problem.large.push_back(plain_shape(1, columns));
  for (const std::size_t columns : {32, 1000, 50'257})
    problem.timed.push_back(plain_shape(timed_values / columns, columns));
  problem.rival_speeds = {{"a copy", {2660, 2590, 2620}}, {"one CPU core", {0, 1.34}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
