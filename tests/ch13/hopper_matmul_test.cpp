#include "chapters/ch13/contract.hpp"
#include "common/grading/problems/matmul.hpp"
#include "tests/ch13/rivals.hpp"
#include "tests/ch13/technique.hpp"

using namespace grading;

namespace {

void technique(const Problem& problem) {
  expect_tensor_cores(problem.run({{50, 72, 40}}), 50 * 72 * 40);
  constexpr std::size_t side = 256;
  const Activity square = problem.run({{side, side, side}});
  expect_tensor_cores(square, side * side * side);
  ch13::expect_pipeline(square, {"a", "b"});
}

const Tests tests([] {
  Problem problem = matmul::matmul_problem(workbook::hopper_matmul, ch13::library_matmul, 0.4);
  // A block that stays on its multiprocessor gets several tiles, and its ring goes on between them.
  problem.large.push_back({{1100, 520, 200}});
  problem.technique = technique;
  return problem;
}());

}  // namespace
