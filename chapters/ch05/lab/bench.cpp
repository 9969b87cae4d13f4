#include <numbers>

#include "chapters/ch05/lab/checks.hpp"
#include "tests/ch05/rivals.hpp"

namespace ch05 {
namespace {

using namespace lab;

Comparison uniform() {
  const DeviceBuffer<float> values(fitting(1 << 28, sizeof(float)));
  float* out = values.data();
  const std::size_t n = values.size();
  return compare(
      count(n) + " uniform", philox_uniform_task(out, n), "cuRAND, Philox",
      any_uniform(out, n, [=] { library_uniform(out, n, stream()); }),
      {.bytes = 1.0 * values.bytes()});
}

Comparison normal() {
  const DeviceBuffer<float> values(fitting(1 << 28, sizeof(float)));
  float* out = values.data();
  const std::size_t n = values.size();
  return compare(count(n) + " normal", philox_normal_task(out, n),
                 "cuRAND, Philox",
                 any_normal(out, n, [=] { library_normal(out, n, stream()); }),
                 {.bytes = 1.0 * values.bytes()});
}

Comparison pi() {
  const std::size_t samples = fitting(1 << 28, 2 * sizeof(float));
  const DeviceBuffer<float> draws(2 * samples);
  const DeviceBuffer<unsigned long long> hits(1);
  const Task stored{
      [&] { library_pi(hits.data(), draws.data(), samples, stream()); },
      [&] { poison(hits.data(), 1); },
      [&] {
        const double estimate = 4.0 * to_host(hits.data(), 1)[0] / samples;
        expect(std::abs(estimate - std::numbers::pi) < 10 / std::sqrt(samples),
               "the library's estimate is wrong");
      }};
  // Nothing is stored, so arithmetic is the limit. Philox's ten rounds have two
  // wide multiplications and two three-way XORs each, and give two samples. If
  // each cost no more than a multiply-add, that would be 40 FLOPs a sample.
  Comparison result =
      compare(count(samples) + " samples",
              monte_carlo_task(hits.data(), samples, settings().seed),
              "cuRAND, then CUB", stored, {.flops = 40.0 * samples});
  result.note =
      "The limit counts Philox's integer instructions as multiply-adds, which "
      "are faster, so it cannot be reached.";
  return result;
}

const Bench rows{{"philox_uniform", 1.0, uniform},
                 {"philox_uniform", 1.2, normal},
                 {"monte_carlo_pi", 2, pi}};

}  // namespace
}  // namespace ch05
