#include "common/checkup/contract.hpp"
#include "common/grading/grading.hpp"

TEST_CASE("checkup numbers the elements", "[answers]") {
  grading::Trial trial("n = 3");
  const auto out = trial.output<int>("out", 3);
  trial.run([&](cudaStream_t stream) { workbook::checkup(out, 3, stream); });
  grading::expect_none(grading::compare("out", out.download(), std::vector{0, 1, 2}));
}
