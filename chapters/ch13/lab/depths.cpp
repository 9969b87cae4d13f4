// Time a product of the same height and width, as k grows.
#include "chapters/ch13/contract.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/halves.hpp"

namespace ch13 {
namespace {

using namespace lab;

void sweep() {
  constexpr std::size_t longest = 1 << 13;
  const std::size_t side = fitting(4096, 3 * longest * sizeof(__half));
  const DeviceBuffer<__half> a = random_halves(side * longest, 1);
  const DeviceBuffer<__half> b = random_halves(side * longest, 1);
  const DeviceBuffer<__half> c(side * side);
  for (std::size_t k = 64; k <= longest; k *= 2) {
    const auto run = [&] {
      workbook::hopper_matmul(a.data(), b.data(), c.data(),
                              static_cast<int>(side), static_cast<int>(side),
                              static_cast<int>(k), stream());
    };
    // The last entry.
    const auto verify = [&] {
      const std::vector<float> x = as_floats(a.data() + (side - 1) * k, k);
      const std::vector<float> y = as_floats(b.data() + (side - 1) * k, k);
      double sum = 0;
      for (std::size_t t = 0; t < k; ++t) sum += x[t] * y[t];
      const float found = as_floats(c.data() + c.size() - 1, 1)[0];
      expect(std::abs(found - sum) <= 0.01 * (1 + std::abs(sum)),
             "the product");
    };
    const Timing timing =
        time({run, [&] { poison(c.data(), c.size()); }, verify});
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
