#include "chapters/ch10/contract.hpp"
#include "common/grading/problems/attention.hpp"
#include "tests/ch10/rivals.hpp"

using namespace grading;
using namespace grading::attention;

namespace {

const Tests tests([] {
  Problem problem = fast_attention_problem(workbook::fast_attention, ch10::library_matmul, 0.15);
  problem.technique = [](const Problem& own) { note_cost(expect_fast_technique(own)); };
  return problem;
}());

}  // namespace
