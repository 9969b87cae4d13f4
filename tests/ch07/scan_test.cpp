#include "tests/ch07/running_sums.hpp"

using namespace grading;
using namespace ch07;

namespace {

void technique(const Problem& problem) {
  const Activity activity = problem.run({{shared_out_size}});
  expect_shared_out(activity);
  // A word that a whole warp loads counts once, and so does a word in a sector of its own.
  double words = 0;
  for (const sim::AccessSite& site : activity.sites) {
    if (!site.is_shared)
      words += static_cast<double>(std::min(site.lanes * site.width, 32 * site.ideal)) / 4;
  }
  const double each = words / shared_out_size;
  expect_technique(each <= 10,
                   {not_work_efficient,
                    fmt::format("kernels load and store {:.1f} words of global memory per element, "
                                "in {} launches. The most that is allowed is 10 words",
                                each, activity.launches.size()),
                    main_launch(activity).where});
  note_cost(activity);
}

const Tests tests([] {
  Problem problem = scan_problem(workbook::scan);
  problem.large = {{.sides = {1'100'003}, .order = StartOrder::backwards}};
  // The totals of so many do not fit in one tile of 2,048, and of 4,096.
  problem.huge = each_of({(1 << 22) + 5003, (1 << 24) + 5003});
  problem.timed = {{{1 << 25}}};
  problem.rival_speeds = {{"one CPU core", {11.7}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
