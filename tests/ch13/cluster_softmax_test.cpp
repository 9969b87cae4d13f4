#include "chapters/ch13/contract.hpp"
#include "common/grading/problems/softmax.hpp"

using namespace grading;
using namespace grading::softmax;

namespace {

constexpr std::size_t most_rows = 1 << 20;
constexpr std::size_t longest = 1 << 17;

void technique(const Problem& problem) {
  const Activity activity = problem.run(plain_shape(2, longest));
  const sim::Trace& where = main_launch(activity).where;
  expect_one_launch(activity, not_fused);
  expect_at_most(times_loaded(activity, "in", 2 * longest * sizeof(float)), 1.1, read_again,
                 "each value of in is loaded {:.3g} times on average, but once is enough", where);
  expect_technique(activity.remote_accesses > 0,
                   {"no-cluster", "no block uses the shared memory of another", where});
  for (const char* buffer : {"in", "out"}) expect_coalesced(activity, buffer);
  note_cost(activity);
}

// A row has a whole cluster however short it is, so these cases have few rows.
const Tests tests([] {
  Problem problem = softmax_problem(workbook::cluster_softmax, [](std::size_t) { return 0.4; });
  problem.parameters[0].most = most_rows;
  problem.parameters[1].most = longest;
  problem.cost = [](const Shape& shape) {
    return 8.0 * static_cast<double>(shape.sides[0] * (shape.sides[1] + 16'384));
  };
  problem.small = {{{6, 5}}, {{6, 1025}}, {{2, 4097}}, {{0, 5}}, {{5, 0}}};
  problem.large = {{{6, 16'385}},
                   {{6, 70'001}},
                   {{1, longest, static_cast<std::size_t>(Row::last_only)}},
                   plain_shape(1, longest - 3),
                   {{40, 9}}};
  problem.huge = {};
  problem.on_gpu = {{{3000, 1000}}, {{300, longest - 1}}};
  problem.varied = {plain_shape(2, 37)};
  problem.limits = {{{most_rows, 1}}, {{1 << 15, longest}}, {{most_rows, 4095}}};
  problem.ordinary = {plain_shape(4, 1024), plain_shape(2, 32'768)};
  problem.timed = {plain_shape(512, longest)};
  problem.rival_speeds = {{"a copy", {2860}}};
  problem.chosen = {};
  problem.shown = {{2, 5}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
