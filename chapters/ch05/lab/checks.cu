#include <curand_kernel.h>

#include <cmath>

#include "chapters/ch05/contract.hpp"
#include "chapters/ch05/lab/checks.hpp"
#include "common/lab/measure/loops.cuh"

namespace ch05 {

using namespace lab;

namespace {

constexpr std::uint64_t subsequence = 7;

// Chance alone puts a mean of n values this far out about once in 10^9 times.
template <typename T>
void expect_moments(const T* values, std::size_t n, double mean,
                    double variance) {
  const double sum =
      sum_over(n, [=] __device__(std::size_t i) { return values[i] - mean; });
  const double squares = sum_over(n, [=] __device__(std::size_t i) {
    return (values[i] - mean) * (values[i] - mean);
  });
  expect(std::abs(sum / n) <= 6 * std::sqrt(variance / n) &&
             std::abs(squares / n / variance - 1) <= 9 / std::sqrt(n),
         "the mean or the variance is wrong at n = " + count(n));
}

// A generator that stands at draw `i`.
__device__ curandStatePhilox4_32_10_t philox_at(std::uint64_t seed,
                                                std::uint64_t sequence,
                                                std::uint64_t i) {
  curandStatePhilox4_32_10_t state;
  curand_init(seed, sequence, i, &state);
  return state;
}

void expect_philox(const float* out, std::size_t n, bool normal) {
  const std::uint64_t seed = settings().seed;
  const double wrong = sum_over(n, [=] __device__(std::size_t i) {
    auto state = philox_at(seed, subsequence, normal ? i - i % 4 : i);
    if (!normal) return out[i] != curand_uniform(&state);
    const float4 quad = curand_normal4(&state);
    const float wanted[] = {quad.x, quad.y, quad.z, quad.w};
    return !(fabsf(out[i] - wanted[i % 4]) <= 2e-4F);
  });
  expect(wrong == 0, "the values are not Philox's at n = " + count(n));
}

// How many samples have x² + y² of at most `limit`.
double hits_within(double limit, std::uint64_t samples, std::uint64_t seed) {
  return sum_over(samples, [=] __device__(std::size_t i) {
    auto state = philox_at(seed, 0, 2 * i);
    const double x = curand_uniform(&state);
    const double y = curand_uniform(&state);
    return x * x + y * y <= limit;
  });
}

}  // namespace

template <typename T>
void expect_uniform(const T* values, std::size_t n) {
  expect_moments(values, n, 0.5, 1.0 / 12);
}

void expect_normal(const float* values, std::size_t n) {
  expect_moments(values, n, 0, 1);
}

template <typename T>
void expect_equal(const T* found, const T* wanted, std::size_t n) {
  const double wrong = sum_over(
      n, [=] __device__(std::size_t i) { return found[i] != wanted[i]; });
  expect(wrong == 0, "the values are not cuRAND's at n = " + count(n));
}

template void expect_uniform(const float*, std::size_t);
template void expect_uniform(const double*, std::size_t);
template void expect_equal(const float*, const float*, std::size_t);
template void expect_equal(const double*, const double*, std::size_t);

Task philox_uniform_task(float* out, std::size_t n) {
  return {[=] {
            workbook::philox_uniform(out, n, settings().seed, subsequence,
                                     stream());
          },
          [=] { poison(out, n); }, [=] { expect_philox(out, n, false); }};
}

Task philox_normal_task(float* out, std::size_t n) {
  return {[=] {
            workbook::philox_normal(out, n, settings().seed, subsequence,
                                    stream());
          },
          [=] { poison(out, n); }, [=] { expect_philox(out, n, true); }};
}

Task monte_carlo_task(unsigned long long* hits, std::uint64_t samples,
                      std::uint64_t seed) {
  return {[=] { workbook::monte_carlo_pi(hits, samples, seed, stream()); },
          [=] { poison(hits, 1); },
          [=] {
            // A sample within a rounding of the circle may count either way.
            const double found = to_host(hits, 1)[0];
            expect(found >= hits_within(1 - 1e-6, samples, seed) &&
                       found <= hits_within(1 + 1e-6, samples, seed),
                   "the count is wrong at " + count(samples) + " samples");
          }};
}

}  // namespace ch05
