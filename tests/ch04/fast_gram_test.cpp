#include "chapters/ch04/contract.hpp"
#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::fast_gram;

TEST_CASE("fast_gram computes every entry, whatever the shape", "[answers]") {
  check_small_shapes(fast_gram, 1000);
}

TEST_CASE("fast_gram can be captured in a graph", "[answers][graph]") {
  check_gram(fast_gram, {37, 20});
}

TEST_CASE("fast_gram handles three rows of large tiles, and tiles whose cases are shared out",
          "[answers][large]") {
  check_gram(fast_gram, {2, 257});
  check_gram(fast_gram, {260, 66});
  check_gram(fast_gram, {2100, 17});
}

TEST_CASE("fast_gram is right on every path, up to the largest shapes", "[answers][search]") {
  Search plan = search_of(fast_gram, 1 << 30, 1 << 15);
  plan.is_capturable = true;
  // Each block gets many runs of cases, even when they are shared out.
  plan.large = {{{(1 << 18) + 5, 2}}, {{40'001, 12}}};
  search(plan);
}

TEST_CASE("fast_gram handles very tall X and very wide X", "[answers][gpu]") {
  check_gram(fast_gram, {(1 << 24) + 1, 2});
  check_gram(fast_gram, {1'000'000, 3, Data::fractions});
  check_gram(fast_gram, {100'003, 50});
  check_gram(fast_gram, {10'004, 257});
  check_gram(fast_gram, {1003, 1025});
  check_gram(fast_gram, {5, 4700});
}

TEST_CASE("fast_gram keeps tiles of sums in registers", "[technique]") {
  constexpr std::size_t cases = 64;
  constexpr std::size_t variables = 128;
  const Activity activity = check_gram(fast_gram, {cases, variables});
  // A tile of 4 by 2 needs 6 values for 8 products; a single entry needs 2 for 1, and symmetry can
  // at most halve that.
  const auto values =
      static_cast<double>(shared_bytes(activity, false) + loaded_bytes(activity, "x")) /
      sizeof(float);
  const double per_product = values / (cases * variables * variables);
  expect_technique(
      per_product <= 0.95,
      {topic::no_register_tile,
       fmt::format("{:.2g} values are loaded for each product of the full matrix", per_product)});
  note_cost(activity);
}

TEST_CASE("fast_gram mirrors the tiles on one side of the diagonal", "[technique]") {
  check_mirrored(fast_gram, {1, 130});
}

TEST_CASE("fast_gram splits the cases when there is only one tile", "[technique]") {
  expect_split_cases(check_gram(fast_gram, {4100, 4}));
}

TEST_CASE("fast_gram reaches a quarter of the speed of cuBLAS", "[speed]") {
  check_speed(fast_gram, {1 << 19, 64}, 0.25);
  check_speed(fast_gram, {1 << 14, 1024}, 0.25);
}

TEST_CASE("fast_gram is right in ordinary cases", "[.ordinary]") {
  check_gram(fast_gram, {100, 70});
}

TEST_CASE("fast_gram is profiled", "[.profile]") {
  profile_gram(fast_gram, {{1 << 19, 64}, {1 << 14, 1024}}, 1 << 27, 1 << 14);
}

TEST_CASE("fast_gram runs a chosen case", "[.run]") {
  check_chosen_case(fast_gram, 1 << 27, 1 << 14);
}
