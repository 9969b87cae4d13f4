#include "chapters/ch04/contract.hpp"
#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::tiled_gram;

TEST_CASE("tiled_gram computes every entry, whatever the shape", "[answers]") {
  check_small_shapes(tiled_gram, 1000);
}

TEST_CASE("tiled_gram is right on every path, up to the largest shapes", "[answers][search]") {
  search(search_of(tiled_gram, 1 << 16, 1 << 15));
}

TEST_CASE("tiled_gram handles tall X and wide X", "[answers][gpu]") {
  check_gram(tiled_gram, {1 << 16, 3, Data::fractions});
  check_gram(tiled_gram, {1003, 1025});
  check_gram(tiled_gram, {5, 4700});
}

TEST_CASE("tiled_gram reuses coalesced loads from shared memory, without bank conflicts",
          "[technique]") {
  constexpr std::size_t cases = 64;
  constexpr std::size_t variables = 64;
  const Activity activity = check_gram(tiled_gram, {cases, variables});
  expect_technique(shared_bytes(activity, false) > 0,
                   {topic::no_reuse, "nothing is read from shared memory"});
  // Tiles of 8 by 8 read X at most 16 times; one thread an entry reads it 64 times or more.
  const std::uint64_t passes = loaded_bytes(activity, "x") / (cases * variables * sizeof(float));
  expect_technique(passes <= 20,
                   {topic::no_reuse,
                    fmt::format("each element of x is read {} times from global memory", passes)});
  expect_coalesced(activity, "x");
  expect_no_bank_conflicts(activity);
  note_cost(activity);
}

TEST_CASE("tiled_gram mirrors the tiles on one side of the diagonal", "[technique]") {
  check_mirrored(tiled_gram, {4, 130});
}

TEST_CASE("tiled_gram beats the CPU", "[speed]") { check_speed(tiled_gram, {20'000, 512}, 0); }

TEST_CASE("tiled_gram is right in ordinary cases", "[.ordinary]") {
  check_gram(tiled_gram, {100, 50});
}

TEST_CASE("tiled_gram is profiled", "[.profile]") {
  profile_gram(tiled_gram, {{20'000, 512}}, 1 << 16, 1 << 14);
}

TEST_CASE("tiled_gram runs a chosen case", "[.run]") {
  check_chosen_case(tiled_gram, 1 << 16, 1 << 14);
}
