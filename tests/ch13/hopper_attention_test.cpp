#include "chapters/ch13/contract.hpp"
#include "common/grading/problems/attention.hpp"
#include "tests/ch13/rivals.hpp"
#include "tests/ch13/technique.hpp"

using namespace grading;
using namespace grading::attention;

namespace {

const Tests tests([] {
  Problem problem = fast_attention_problem(workbook::hopper_attention, ch13::library_matmul, 0.4);
  problem.technique = [](const Problem& own) {
    ch13::expect_pipeline(expect_fast_technique(own), {"k", "v"});
  };
  return problem;
}());

}  // namespace
