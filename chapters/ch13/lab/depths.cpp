// Time a product of the same height and width, as k grows.
#include "chapters/ch13/contract.hpp"
#include "common/lab/problems/matmul.hpp"

namespace ch13 {
namespace {

using namespace lab;

void sweep() {
  const std::size_t longest = fitting(1 << 13);
  const std::size_t side = std::max<std::size_t>(
      8, fitting(4096 * longest, 3 * sizeof(__half)) / longest);
  for (std::size_t k = 64; k <= longest; k *= 2) {
    const Factors factors(side, side, k);
    const Timing timing = time(factors.task(workbook::hopper_matmul));
    record("hopper_matmul", k, timing);
    if (timing.is_long()) break;
  }
}

Sentences finding(const Results& results) {
  const Series times = results["hopper_matmul"];
  const Point first = times.first();
  const Point last = times.last();
  return {
      say("From k = {} to k = {}, the work grows {} times, and the time grows "
          "{} times.",
          {count(first.x), count(last.x), count(last.x / first.x),
           figure(last.value / first.value)})};
}

const Lab experiment({.number = 1,
                      .name = "depths",
                      .title = "A product with more and more terms",
                      .x = {"k", Scale::log2},
                      .parts = {{"hopper_matmul", sweep}},
                      .finding = finding});

}  // namespace
}  // namespace ch13
