#include "chapters/ch04/contract.hpp"
#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::naive_gram;

TEST_CASE("naive_gram computes every entry, whatever the shape", "[answers]") {
  check_small_shapes(naive_gram, 1000);
}

TEST_CASE("naive_gram handles tall X and wide X", "[answers][large]") {
  check_gram(naive_gram, {1 << 16, 3, Data::fractions});
  check_gram(naive_gram, {3, 257});
}

TEST_CASE("naive_gram is right on every path, up to the largest shapes", "[answers][search]") {
  search(search_of(naive_gram, 1 << 16, 1 << 15));
}

TEST_CASE("naive_gram handles a thousand variables", "[answers][gpu]") {
  check_gram(naive_gram, {1003, 1025});
}

TEST_CASE("naive_gram has a thread for each entry", "[technique]") {
  constexpr std::size_t variables = 96;
  const Activity activity = check_gram(naive_gram, {16, variables});
  expect_threads(activity, variables * (variables + 1) / 2);
  note_cost(activity);
}

TEST_CASE("naive_gram beats the CPU", "[speed]") { check_speed(naive_gram, {20'000, 512}, 0); }

TEST_CASE("naive_gram is right in ordinary cases", "[.ordinary]") {
  check_gram(naive_gram, {100, 50});
}

TEST_CASE("naive_gram is profiled", "[.profile]") {
  profile_gram(naive_gram, {{20'000, 512}}, 1 << 16, 1 << 14);
}

TEST_CASE("naive_gram runs a chosen case", "[.run]") {
  check_chosen_case(naive_gram, 1 << 16, 1 << 14);
}
