#include "chapters/ch04/contract.hpp"
#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::tall_gram;

TEST_CASE("tall_gram computes every entry, for 1 to 8 variables", "[answers]") {
  check_small_shapes(tall_gram, 8);
}

TEST_CASE("tall_gram can be captured in a graph", "[answers][graph]") {
  check_gram(tall_gram, {3001, 3});
}

TEST_CASE("tall_gram handles a hundred thousand cases", "[answers][large]") {
  check_gram(tall_gram, {100'003, 3});
  check_gram(tall_gram, {40'000, 8, Data::fractions});
}

TEST_CASE("tall_gram is right on every path, up to the largest shapes", "[answers][search]") {
  Search plan = search_of(tall_gram, 1 << 30, 8);
  plan.is_capturable = true;
  plan.large = {{{(1 << 22) + 3, 2}}};
  search(plan);
}

TEST_CASE("tall_gram handles more cases than 65,535 blocks have threads", "[answers][gpu]") {
  check_gram(tall_gram, {(1 << 26) + 1, 1});
  check_gram(tall_gram, {(1 << 22) + 4, 3, Data::fractions});
  check_gram(tall_gram, {1'000'003, 8});
}

TEST_CASE("tall_gram reads X once, from many blocks", "[technique]") {
  constexpr std::size_t cases = 1 << 17;
  constexpr std::size_t variables = 3;
  const Activity activity = check_gram(tall_gram, {cases, variables});
  const double passes =
      static_cast<double>(loaded_bytes(activity, "x")) / (cases * variables * sizeof(float));
  expect_technique(passes < 1.1, {topic::no_reuse,
                                  fmt::format("each element of x is read {:.3g} times", passes)});
  expect_split_cases(activity);
  note_cost(activity);
}

TEST_CASE("tall_gram reaches half the speed of cuBLAS", "[speed]") {
  check_speed(tall_gram, {1 << 23, 8}, 0.5);
}

TEST_CASE("tall_gram is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t variables : {3, 6}) check_gram(tall_gram, {20'001, variables});
}

TEST_CASE("tall_gram is profiled", "[.profile]") {
  profile_gram(tall_gram, {{1 << 23, 8}}, 1 << 27, 8);
}

TEST_CASE("tall_gram runs a chosen case", "[.run]") { check_chosen_case(tall_gram, 1 << 27, 8); }
