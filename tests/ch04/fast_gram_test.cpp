#include "tests/ch04/gram_matrix.hpp"

using namespace grading;
using namespace ch04;
using workbook::fast_gram;

namespace {

void technique(const Problem& problem) {
  constexpr std::size_t cases = 64;
  constexpr std::size_t variables = 128;
  const Activity activity = problem.run({{cases, variables}});
  // A tile of 4 by 2 needs 6 values for 8 products; a single entry needs 2 for 1, and symmetry can
  // at most halve that.
  const auto bytes =
      static_cast<double>(shared_bytes(activity, false) + loaded_bytes(activity, "x"));
  expect_at_most(bytes / sizeof(float) / (cases * variables * variables), 0.95, no_register_tile,
                 "{:.2g} values are loaded for each product of the full matrix");
  note_cost(activity);
  check_mirrored(problem, fast_gram, {{1, 130}});
  expect_several_blocks(problem.run({{4100, 4}}), topic::not_split);
}

const Tests tests([] {
  Problem problem = gram_problem(fast_gram, 1 << 30, 1 << 15, 0.25);
  problem.is_capturable = true;
  // Three rows of large tiles, and tiles whose cases are shared out.
  problem.large.insert(problem.large.end(), {{{2, 257}}, {{260, 66}}, {{2100, 17}}});
  // Each block gets many runs of cases, even when they are shared out.
  problem.huge = {{{(1 << 18) + 5, 2}}, {{40'001, 12}}};
  problem.on_gpu = {{{100'003, 50}}, {{10'004, 257}}, {{1003, 1025}}, {{5, 4700}}};
  problem.ordinary = {{{100, 70}}};
  problem.timed = {{{1 << 19, 64}}, {{1 << 14, 1024}}};
  problem.rival_speeds = {{"one CPU core", {11.2, 7.15}}, {"cuBLAS", {8760, 24'400}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
