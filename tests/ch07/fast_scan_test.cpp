#include "tests/ch07/running_sums.hpp"

using namespace grading;
using namespace ch07;

namespace {

void technique(const Problem& problem) {
  const Activity activity = problem.run({{shared_out_size}});
  expect_shared_out(activity);
  const auto times = [](std::uint64_t bytes) {
    return static_cast<double>(bytes) / (4 * shared_out_size);
  };
  const auto expect_once = [&](const char* what, std::uint64_t bytes) {
    expect_technique(
        within(times(bytes), 1, 0.1),
        {several_passes,
         fmt::format("kernels {} {:.2g} times on average, and not once", what, times(bytes))});
  };
  expect_once("load each element of in", loaded_bytes(activity, "in"));
  expect_once("store each element of out", activity.buffers.at("out").bytes_written);
  expect_technique(times(loaded_bytes(activity, "out")) <= 0.1,
                   {several_passes, "kernels read out back, which is a second pass"});
  expect_technique(times(activity.bytes_allocated) < 1,
                   {several_passes, fmt::format("the call allocates {} bytes, which is room for a "
                                                "copy of the data",
                                                activity.bytes_allocated)});
  note_cost(activity);
}

const Tests tests([] {
  Problem problem = scan_problem(workbook::fast_scan, 0.5);
  // The second is more than the simulator's card holds in registers and shared memory together. In
  // the third a block looks back past more unfinished tiles than a warp has lanes.
  problem.large = {{.sides = {70'001}, .order = StartOrder::backwards},
                   {.sides = {600'011}, .order = StartOrder::backwards},
                   {.sides = {1'100'003}, .order = StartOrder::crowded}};
  problem.timed = {{{1 << 25}}};
  problem.rival_speeds = {{"one CPU core", {11.7}}, {"CUB", {2070}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
