#include "chapters/ch03/contract.hpp"
#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

const auto dot = [](auto... arguments) { workbook::fast_dot(arguments...); };

}  // namespace

TEMPLATE_TEST_CASE("fast_dot counts every product once, at any alignment", "[answers]", float,
                   double) {
  check_small_sizes<TestType>(dot);
}

TEMPLATE_TEST_CASE("fast_dot can be captured in a graph", "[answers][graph]", float, double) {
  check_dot<TestType>(dot, {5003});
}

TEST_CASE("fast_dot sums a million products", "[answers][large]") {
  check_dot<float>(dot, {1'000'003});
  check_dot<float>(dot, {.n = 100'003, .data = Data::fractions, .a_offset = 1});
  check_dot<double>(dot, {100'003});
}

TEMPLATE_TEST_CASE("fast_dot is right on every path, up to 2^30 products", "[answers][search]",
                   float, double) {
  Search plan = search_of<TestType>(dot);
  plan.is_capturable = true;
  search(plan);
}

TEMPLATE_TEST_CASE("fast_dot sums millions of products within the tolerance", "[answers][gpu]",
                   float, double) {
  check_sizes_for_gpu<TestType>(dot);
}

TEMPLATE_TEST_CASE("fast_dot loads 16 bytes at a time, and sums by shuffles", "[technique]", float,
                   double) {
  const Activity activity = check_dot<TestType>(dot, {65'539});
  for (const char* buffer : {"a", "b"}) expect_wide_accesses(activity, buffer);
  expect_technique(activity.shuffles > 0, {topic::no_shuffle, "no warp makes a shuffle"});
  note_cost(activity);
}

TEMPLATE_TEST_CASE("fast_dot reaches half the speed of cuBLAS", "[speed]", float, double) {
  check_speed<TestType>(dot, "", Bar::cpu_and_library);
}

TEMPLATE_TEST_CASE("fast_dot is right in ordinary cases", "[.ordinary]", float, double) {
  for (const std::size_t n : {1000, 70'001}) check_dot<TestType>(dot, {n});
}

TEST_CASE("fast_dot is profiled", "[.profile]") {
  profile_dot(dot, {choose({{"size", timed_bytes / sizeof(float), 1}})[0]});
}

TEST_CASE("fast_dot runs a chosen case", "[.run]") {
  const auto chosen =
      choose({{"size", 100}, {"a_offset", 0, 0, 63}, {"b_offset", 0, 0, 63}, {"double", 0, 0, 1}});
  const Case c{.n = chosen[0], .a_offset = chosen[1], .b_offset = chosen[2]};
  chosen[3] == 1 ? check_dot<double>(dot, c) : check_dot<float>(dot, c);
}
