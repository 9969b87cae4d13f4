#include "tests/ch07/running_sums.hpp"
#include "tests/ch07/sharing.hpp"

using namespace grading;
using namespace ch07;
using workbook::fast_scan;

namespace {

void expect_one_pass(const Activity& activity) {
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
}

}  // namespace

TEST_CASE("fast_scan gives every running sum, at any alignment", "[answers]") {
  check_small_sizes(fast_scan);
}

TEST_CASE("fast_scan can be captured in a graph", "[answers][graph]") {
  check_scan(fast_scan, {20'011});
}

TEST_CASE("fast_scan finishes when the last block starts first", "[answers][large]") {
  // The larger is more than the simulator's card holds in registers and shared memory together.
  for (const std::size_t n : {70'001, 600'011})
    check_scan(fast_scan, {.n = n, .order = StartOrder::backwards});
}

TEST_CASE("fast_scan looks back past more unfinished tiles than a warp has lanes",
          "[answers][large]") {
  check_scan(fast_scan, {.n = 1'100'003, .order = StartOrder::crowded});
}

TEST_CASE("fast_scan is right on every path, up to 2^30 elements", "[answers][search]") {
  search(search_of(fast_scan));
}

TEST_CASE("fast_scan sums more tiles than a card holds", "[answers][gpu]") {
  check_scan(fast_scan, {(1 << 24) + 20'011});
  check_scan(fast_scan, {(1 << 22) + 3, 1, 2});
}

TEST_CASE("fast_scan shares the work out, and passes over the data once", "[technique]") {
  const Activity activity = check_scan(fast_scan, {shared_out_size});
  expect_shared_out(activity);
  expect_one_pass(activity);
  note_cost(activity);
}

TEST_CASE("fast_scan reaches half the speed of CUB", "[speed]") {
  check_speed(fast_scan, Bar::cpu_and_library);
}

TEST_CASE("fast_scan is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 50'001}) check_scan(fast_scan, {n});
}

TEST_CASE("fast_scan is profiled", "[.profile]") { profile_chosen_case(fast_scan); }

TEST_CASE("fast_scan runs a chosen case", "[.run]") { run_chosen_case(fast_scan); }
