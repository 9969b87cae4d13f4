#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

const auto add = [](auto... arguments) { workbook::fast_add(arguments...); };

template <typename T>
Activity check(std::size_t n, Offsets offsets = {}) {
  return check_add<T>(add, n, "", offsets);
}

}  // namespace

TEMPLATE_TEST_CASE("fast_add adds every element, the last few too", "[answers]", float, double) {
  for (const std::size_t n : awkward_sizes) check<TestType>(n);
}

TEMPLATE_TEST_CASE("fast_add is right when the pointers are not aligned", "[answers]", float,
                   double) {
  for (const std::size_t n : {1, 2, 5, 34, 1030}) {
    for (const Offsets offsets : {Offsets{1, 1, 1},
                                  {1, 0, 0},
                                  {0, 1, 0},
                                  {0, 0, 1},
                                  {2, 2, 2},
                                  {2, 0, 0},
                                  {0, 2, 0},
                                  {0, 0, 2},
                                  {3, 3, 3},
                                  {1, 2, 3}}) {
      check<TestType>(n, offsets);
    }
  }
}

TEMPLATE_TEST_CASE("fast_add can be captured in a graph", "[answers][graph]", float, double) {
  check<TestType>(1027);
  check<TestType>(1027, {1, 0, 0});
}

TEST_CASE("fast_add adds a million elements", "[answers][large]") {
  check<float>(1'000'003);
  check<double>(100'003, {0, 1, 0});
}

TEMPLATE_TEST_CASE("fast_add is right on every path, up to 2^30 elements", "[answers][search]",
                   float, double) {
  Search plan = search_of<TestType>(add);
  plan.is_capturable = true;
  search(plan);
}

TEMPLATE_TEST_CASE("fast_add adds more elements than a card has threads", "[answers][gpu]", float,
                   double) {
  check<TestType>((1 << 24) + 3);
  check<TestType>((1 << 22) + 3, {1, 1, 1});
  check<TestType>((1 << 22) + 3, {0, 1, 0});
}

TEMPLATE_TEST_CASE("fast_add moves 16 bytes at a time when it may", "[technique]", float, double) {
  const Activity activity = check<TestType>(65'539);
  for (const char* buffer : {"a", "b", "out"}) expect_wide_accesses(activity, buffer);
  note_cost(activity);
}

TEMPLATE_TEST_CASE("fast_add reaches half the speed of NVIDIA's library", "[speed]", float,
                   double) {
  check_speed<TestType>(add, "", Bar::cpu_and_library);
}

TEMPLATE_TEST_CASE("fast_add is right in ordinary cases", "[.ordinary]", float, double) {
  for (const std::size_t n : {1000, 70'001}) check<TestType>(n);
}

TEST_CASE("fast_add is profiled", "[.profile]") {
  profile_add(add, choose({{"size", timed_bytes / sizeof(float), 1}})[0]);
}

TEST_CASE("fast_add runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10},
                              {"a_offset", 0, 0, 63},
                              {"b_offset", 0, 0, 63},
                              {"out_offset", 0, 0, 63},
                              {"double", 0, 0, 1}});
  (chosen[4] == 1 ? check<double> : check<float>)(chosen[0], {chosen[1], chosen[2], chosen[3]});
}
