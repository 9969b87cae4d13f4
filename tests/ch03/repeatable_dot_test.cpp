#include "chapters/ch03/contract.hpp"
#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

const Dot<float> dot = workbook::repeatable_dot;

}  // namespace

TEST_CASE("repeatable_dot counts every product once, at any alignment", "[answers]") {
  check_small_sizes(dot);
}

TEST_CASE("repeatable_dot gives the same bits, whatever order blocks and warps run in",
          "[answers]") {
  for (const std::size_t n : {1000, 9001, 40'000}) check_repeatable(dot, {n});
}

TEST_CASE("repeatable_dot can be captured in a graph", "[answers][graph]") {
  check_dot(dot, {5003});
}

TEST_CASE("repeatable_dot sums a million products", "[answers][large]") {
  check_dot(dot, {1'000'003});
}

TEST_CASE("repeatable_dot is right and repeatable on every path, up to 2^30 products",
          "[answers][search]") {
  Search plan = search_of(dot);
  plan.is_capturable = true;
  plan.whole = [](const Shape& shape) {
    check_dot(dot, case_of(shape));
    check_repeatable(dot, case_of(shape));
  };
  search(plan);
}

TEST_CASE("repeatable_dot sums millions of products, repeatably", "[answers][gpu]") {
  check_sizes_for_gpu(dot);
  check_repeatable(dot, {(1 << 22) + 1});
}

TEST_CASE("repeatable_dot reaches half the speed of cuBLAS", "[speed]") {
  check_speed(dot, "", Bar::cpu_and_library);
}

TEST_CASE("repeatable_dot is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 70'001}) {
    check_dot(dot, {n});
    check_repeatable(dot, {n});
  }
}

TEST_CASE("repeatable_dot is profiled", "[.profile]") {
  profile_dot(dot, {choose({{"size", timed_bytes / sizeof(float), 1}})[0]});
}

TEST_CASE("repeatable_dot runs a chosen case", "[.run]") {
  check_repeatable(dot, {choose({{"size", 1000}})[0]});
}
