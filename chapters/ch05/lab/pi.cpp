// Estimate π from ever more samples. How fast does the error fall?
#include <cmath>
#include <numbers>

#include "chapters/ch05/lab/checks.hpp"

namespace ch05 {
namespace {

using namespace lab;
using std::numbers::pi;

constexpr int seeds = 8;

void measure() {
  const DeviceBuffer<unsigned long long> hits(1);
  for (const std::size_t samples : sizes(1 << 4, 1 << 28, 4)) {
    // One estimate may be close by luck, so take the typical error of several.
    double squares = 0;
    for (int k = 0; k < seeds; ++k) {
      run_verified(monte_carlo_task(hits.data(), samples, settings().seed + k));
      const double estimate = 4.0 * to_host(hits.data(), 1)[0] / samples;
      squares += (estimate - pi) * (estimate - pi);
    }
    // Four times the standard deviation of a share of hits near π/4.
    record("1.64 / √samples", samples, std::sqrt(pi * (4 - pi) / samples));
    record("monte_carlo_pi", samples, std::sqrt(squares / seeds));
  }
  remark(
      say("Each error is the root mean square over {} seeds.", {count(seeds)}));
}

Sentences finding(const Results& results) {
  const Series errors = results["monte_carlo_pi"];
  return {
      say("The error falls from {} with {} samples to {} with {}. Each extra "
          "digit needs 100 times as many samples.",
          {figure(errors.first().value), count(errors.first().x),
           figure(errors.last().value), count(errors.last().x)})};
}

const Lab experiment({.number = 10,
                      .name = "pi",
                      .title = "The estimate of π converging",
                      .plot = Plot::points,
                      .x = {"samples", Scale::log2},
                      .value = {"error", Scale::log10},
                      .parts = {{"monte_carlo_pi", measure}},
                      .finding = finding});

}  // namespace
}  // namespace ch05
