#include "common/grading/problems/attention.hpp"

#include "chapters/ch10/contract.hpp"

using namespace grading;
using namespace grading::attention;

namespace {

// With no mask. The scores are small, so nothing is subtracted from them.
void attention_on_cpu(const Job& job) {
  const std::size_t width = job.width;
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  std::vector<float> out(job.q.size);
  for (std::size_t row = 0; row < job.heads * job.length; ++row) {
    const float* query = &job.q.period[row * width];
    float* sums = &out[row * width];
    float total = 0;
    for (std::size_t j = 0; j < job.length; ++j) {
      const std::size_t start = (row - row % job.length + j) * width;
      const float* key = &job.k.period[start];
      const float* value = &job.v.period[start];
      float score = 0;
#pragma omp simd reduction(+ : score)
      for (std::size_t c = 0; c < width; ++c) score += query[c] * key[c];
      const float weight = std::exp(score * scale);
      total += weight;
#pragma omp simd
      for (std::size_t c = 0; c < width; ++c) sums[c] += weight * value[c];
    }
    for (std::size_t c = 0; c < width; ++c) sums[c] /= total;
  }
  keep(out.data());
}

void race(Case& c, const Job& job, __half* /*out*/) {
  c.needs({8 * static_cast<double>(job.q.size), products_of(c.shape())});
  c.race("one CPU core", [=] { attention_on_cpu(job); });
}

const Tests tests([] {
  Problem problem = attention_problem(workbook::attention, race);
  problem.timed = {{{512, 16, 64, 0}}};
  problem.technique = [](const Problem& own) { note_cost(expect_scores_not_stored(own)); };
  return problem;
}());

}  // namespace
