#include "chapters/ch10/contract.hpp"
#include "common/grading/problems/matmul.hpp"
#include "tests/ch10/rivals.hpp"

using namespace grading;

namespace {

void technique(const Problem& problem) {
  expect_tensor_cores(problem.run({{50, 72, 40}}), 50 * 72 * 40);
  constexpr std::size_t side = 256;
  const Activity square = problem.run({{side, side, side}});
  expect_tensor_cores(square, side * side * side);
  expect_no_bank_conflicts(square);
  constexpr std::size_t bytes = sizeof(__half) * side * side;
  expect_at_most((times_loaded(square, "a", bytes) + times_loaded(square, "b", bytes)) / 2, 4.5,
                 topic::no_reuse,
                 "each element of A and B is loaded {:.2g} times on average, and 4 are allowed");
  note_cost(square);
}

const Tests tests([] {
  Problem problem = matmul::matmul_problem(workbook::mma_matmul, ch10::library_matmul, 0.25);
  problem.technique = technique;
  return problem;
}());

}  // namespace
