#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::tiled_gram;

namespace {

void technique(const Problem& problem) {
  constexpr std::size_t side = 64;
  const Activity activity = problem.run({{side, side}});
  expect_technique(shared_bytes(activity, false) > 0,
                   {topic::no_reuse, "nothing is read from shared memory"});
  // Tiles of 8 by 8 read X at most 16 times; one thread an entry reads it 64 times or more.
  expect_at_most(times_loaded(activity, "x", side * side * sizeof(float)), 20.9, topic::no_reuse,
                 "each element of x is read {:.0f} times from global memory");
  expect_coalesced(activity, "x");
  expect_no_bank_conflicts(activity);
  note_cost(activity);
  check_mirrored(problem, tiled_gram, {{4, 130}});
}

const Tests tests([] {
  Problem problem = gram_problem(tiled_gram, 1 << 16, 1 << 15);
  problem.on_gpu = {{{1 << 16, 3}, {}, Pattern::fractions}, {{1003, 1025}}, {{5, 4700}}};
  problem.timed = {{{20'000, 512}}};
  problem.rival_speeds = {{"one CPU core", {11.3}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
