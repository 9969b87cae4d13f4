#include "tests/ch10/attention_problem.hpp"
#include "tests/ch10/rivals.hpp"
#include "tests/ch10/topics.hpp"

using namespace grading;
using namespace ch10;

namespace {

// Q as `length` long rows, times K likewise, is as many multiply-adds as Q × Kᵀ in every head. The
// product fits in `out`, since in the timed cases `length` is at most `heads * width`.
void race(Case& c, const attention::Job& job, __half* out) {
  c.needs({8 * static_cast<double>(job.q.size), products_of(c.shape()) / 16});
  const auto products = [=, &c] {
    const int length = c.integer("length");
    for (int i = 0; i < (job.causal ? 1 : 2); ++i) {
      library_matmul(job.q, job.k, out, length, length, c.integer("heads") * c.integer("width"),
                     c.trial().stream());
    }
  };
  c.race("cuBLAS", products, 0.15);
}

void technique(const Problem& problem) {
  const Shape ragged{{100, 1, 128, 0}};
  expect_tensor_cores(problem.run(ragged), products_of(ragged));
  const Activity whole = expect_scores_not_stored(problem);
  expect_tensor_cores(whole, products_of({{512, 1, 64, 0}}));
  note_cost(whole);

  const Shape causal{{512, 1, 64, 1}};
  const Activity masked = problem.run(causal);
  expect_tensor_cores(masked, products_of(causal));
  expect_at_most(100 * static_cast<double>(masked.tensor_products) /
                     static_cast<double>(whole.tensor_products),
                 80, tiles_not_skipped,
                 "the tensor cores do {:.0f}% as much work as with no mask, and 80% is allowed",
                 main_launch(masked).where);
}

const Tests tests([] {
  Problem problem = attention_problem(workbook::fast_attention, race);
  problem.timed = {{{4096, 32, 128, 0}}, {{4096, 32, 128, 1}}};
  problem.rival_speeds = {{"cuBLAS", {694'000, 694'000}}};
  problem.technique = technique;
  return problem;
}());

}  // namespace
