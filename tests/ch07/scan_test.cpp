#include "tests/ch07/running_sums.hpp"
#include "tests/ch07/sharing.hpp"

using namespace grading;
using namespace ch07;
using workbook::scan;

TEST_CASE("scan gives every running sum, at any alignment", "[answers]") {
  check_small_sizes(scan);
}

TEST_CASE("scan can be captured in a graph", "[answers][graph]") { check_scan(scan, {20'011}); }

TEST_CASE("scan sums a million elements, whichever block starts first", "[answers][large]") {
  check_scan(scan, {.n = 1'100'003, .order = StartOrder::backwards});
}

TEST_CASE("scan is right on every path, up to 2^30 elements", "[answers][search]") {
  Search plan = search_of(scan);
  // The totals of so many do not fit in one tile of 2,048, and of 4,096.
  plan.large = {{{(1 << 22) + 5003}}, {{(1 << 24) + 5003}}};
  search(plan);
}

TEST_CASE("scan sums more than 2^24 elements", "[answers][gpu]") {
  check_scan(scan, {(1 << 24) + 20'011, 1, 0});
}

TEST_CASE("scan shares the work out, and passes over the data only a few times", "[technique]") {
  const Activity activity = check_scan(scan, {shared_out_size});
  expect_shared_out(activity);
  // A word that a whole warp loads counts once, and so does a word in a sector of its own.
  double words = 0;
  for (const sim::AccessSite& site : activity.sites) {
    if (!site.is_shared)
      words += static_cast<double>(std::min(site.lanes * site.width, 32 * site.ideal)) / 4;
  }
  const double each = words / shared_out_size;
  expect_technique(
      each <= 10,
      {not_work_efficient,
       fmt::format("kernels load and store {:.1f} words of global memory for each element, in {} "
                   "launches. The most that is allowed is 10 words",
                   each, activity.launches.size()),
       main_launch(activity).where});
  note_cost(activity);
}

TEST_CASE("scan beats the CPU", "[speed]") { check_speed(scan, Bar::cpu); }

TEST_CASE("scan is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 50'001}) check_scan(scan, {n});
}

TEST_CASE("scan is profiled", "[.profile]") { profile_chosen_case(scan); }

TEST_CASE("scan runs a chosen case", "[.run]") { run_chosen_case(scan); }
