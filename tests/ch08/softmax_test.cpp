#include "chapters/ch08/contract.hpp"
#include "tests/ch08/softmax_checks.hpp"
#include "tests/ch08/topics.hpp"

using namespace grading;
using namespace ch08;
using workbook::softmax;

TEST_CASE("softmax is right for any shape, for large values and for -infinity", "[answers]") {
  check_small_shapes(softmax);
}

TEST_CASE("softmax can be captured in a graph", "[answers][graph]") {
  check_softmax(softmax, {{6, 100}});
}

TEST_CASE("softmax is right for long rows, and for many", "[answers][large]") {
  for (const std::size_t columns : {4097, 70'001}) check_each_kind(softmax, {{1, columns}});
  check_softmax(softmax, {{5003, 9}});
}

TEST_CASE("softmax is right on every path, up to 2^32 values", "[answers][search]") {
  search_shapes(softmax);
}

TEST_CASE("softmax is right with the card full of blocks", "[answers][gpu]") {
  for (const std::size_t columns : {7, 1000, 5001})
    check_softmax(softmax, {{3'000'000 / columns, columns}});
}

TEST_CASE("softmax makes one launch, and is coalesced", "[technique]") {
  for (const std::size_t columns : {5, 5000, 1024}) {
    const Activity activity = check_softmax(softmax, {{12, columns}}, Values::small);
    const Launch& launch = main_launch(activity);
    expect_technique(
        activity.launches.size() == 1,
        {not_fused,
         fmt::format("there are {} launches, where one would do", activity.launches.size()),
         launch.where});
    if (columns != 1024) continue;
    for (const char* buffer : {"in", "out"}) expect_coalesced(activity, buffer);
    note_cost(activity);
  }
}

TEST_CASE("softmax beats the CPU", "[speed]") { check_speed(softmax, 1000); }

TEST_CASE("softmax is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t columns : {100, 1024})
    check_softmax(softmax, {{64, columns}}, Values::small);
}

TEST_CASE("softmax is profiled", "[.profile]") { profile_chosen_case(softmax); }

TEST_CASE("softmax runs a chosen case", "[.run]") { run_chosen_case(softmax); }
