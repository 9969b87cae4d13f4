#include "tests/ch05/sequences.hpp"

#include <cuda_runtime.h>
#include <curand.h>
#include <curand_kernel.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/cuda/curand_check.hpp"
#include "common/cuda/handle.hpp"
#include "common/grading/compare.hpp"

using namespace grading;

namespace ch05 {
namespace {

// The distance at which the values repeat, or 0. It takes 16 matches to rule out chance.
template <typename T>
std::size_t period_of(const std::vector<T>& values) {
  for (std::size_t period = 1; period + 16 <= values.size(); ++period) {
    if (std::equal(values.begin() + static_cast<std::ptrdiff_t>(period), values.end(),
                   values.begin()))
      return period;
  }
  return 0;
}

template <typename T>
double mean_of(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Whether the means lie further apart than six standard errors of their difference.
template <typename T>
bool is_biased(const std::vector<T>& actual, const std::vector<T>& expected) {
  const double mean = mean_of(expected);
  double squares = 0;
  for (const T value : expected) squares += (value - mean) * (value - mean);
  const auto n = static_cast<double>(expected.size());
  return n >= 30 && std::abs(mean_of(actual) - mean) > 6 * std::sqrt(2 * squares) / n;
}

}  // namespace

template <typename T>
std::vector<T> xorwow_uniforms(std::size_t n, std::uint64_t seed, std::uint64_t offset) {
  std::vector<T> values(n);
  if (n == 0) return values;
  workbook::Handle<curandGenerator_t, curandDestroyGenerator> generator;
  CURAND_CHECK(curandCreateGeneratorHost(generator.address(), CURAND_RNG_PSEUDO_XORWOW));
  CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator, seed));
  CURAND_CHECK(curandSetGeneratorOffset(generator, offset));
  if constexpr (std::is_same_v<T, float>) {
    CURAND_CHECK(curandGenerateUniform(generator, values.data(), n));
  } else {
    CURAND_CHECK(curandGenerateUniformDouble(generator, values.data(), n));
  }
  return values;
}

std::vector<int> walk(std::uint64_t seed, std::uint64_t subsequence, int steps, int calls) {
  curandState state;
  curand_init(seed, subsequence, 0, &state);
  std::vector<int> moves(calls);
  for (int& move : moves) {
    for (int step = 0; step < steps; ++step) move += 2 * static_cast<int>(curand(&state) % 2) - 1;
  }
  return moves;
}

void fill_on_cpu(std::vector<float>& values, std::uint64_t seed) {
  curandState state;
  curand_init(seed, 0, 0, &state);
  for (float& value : values) value = curand_uniform(&state);
}

std::vector<float> philox_values(Distribution distribution, std::uint64_t seed,
                                 std::uint64_t subsequence, std::size_t first, std::size_t n) {
  curandStatePhilox4_32_10_t state;
  curand_init(seed, subsequence, first, &state);
  std::vector<float> values;
  values.reserve(n + 3);
  while (values.size() < n) {
    const float4 quad =
        distribution == Distribution::uniform ? curand_uniform4(&state) : curand_normal4(&state);
    values.insert(values.end(), {quad.x, quad.y, quad.z, quad.w});
  }
  values.resize(n);
  return values;
}

template <typename T>
std::optional<Finding> compare_sequence(const std::string& name, const std::vector<T>& actual,
                                        const std::vector<T>& expected, double tolerance) {
  std::optional<Finding> finding = compare(name, actual, expected, tolerance);
  if (!finding || finding->topic != "wrong-value") return finding;
  finding->topic = "wrong-sequence";
  const auto is_zero = [](T value) { return value == 0; };
  if (actual.size() > 1 && std::ranges::all_of(actual, is_zero)) {
    finding->text += ".\nThey are all 0";
  } else if (const std::size_t period = period_of(actual); period > 0 && period_of(expected) == 0) {
    finding->topic = "streams-identical";
    finding->text +=
        period == 1
            ? ".\nThey are all the same, so the threads share one stream"
            : fmt::format(".\nThey repeat every {} elements, so threads share a stream", period);
  } else if (is_biased(actual, expected)) {
    finding->topic = "biased";
    finding->text += fmt::format(".\nThey are biased: their mean is {:.3g}, and should be {:.3g}",
                                 mean_of(actual), mean_of(expected));
  }
  return finding;
}

template std::vector<float> xorwow_uniforms(std::size_t, std::uint64_t, std::uint64_t);
template std::vector<double> xorwow_uniforms(std::size_t, std::uint64_t, std::uint64_t);

#define INSTANTIATE(T)                                                                        \
  template std::optional<Finding> compare_sequence(const std::string&, const std::vector<T>&, \
                                                   const std::vector<T>&, double);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(int)

}  // namespace ch05
