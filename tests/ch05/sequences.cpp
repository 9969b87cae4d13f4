#include "tests/ch05/sequences.hpp"

#include <cuda_runtime.h>
#include <curand.h>
#include <curand_kernel.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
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
std::vector<T> host_uniforms(std::size_t n, std::uint64_t seed, std::uint64_t offset,
                             curandRngType_t type) {
  std::vector<T> values(n);
  if (n == 0) return values;
  workbook::Handle<curandGenerator_t, curandDestroyGenerator> generator;
  CURAND_CHECK(curandCreateGeneratorHost(generator.address(), type));
  CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator, seed));
  CURAND_CHECK(curandSetGeneratorOffset(generator, offset));
  if constexpr (std::is_same_v<T, float>) {
    CURAND_CHECK(curandGenerateUniform(generator, values.data(), n));
  } else {
    CURAND_CHECK(curandGenerateUniformDouble(generator, values.data(), n));
  }
  return values;
}

std::vector<float> device_uniforms(std::size_t n, const Start& start) {
  const auto draws = [&](auto state) {
    curand_init(start.seed, start.subsequence, start.offset, &state);
    std::vector<float> values(n);
    for (float& value : values) value = curand_uniform(&state);
    return values;
  };
  return start.type == CURAND_RNG_PSEUDO_XORWOW     ? draws(curandStateXORWOW())
         : start.type == CURAND_RNG_PSEUDO_MRG32K3A ? draws(curandStateMRG32k3a())
                                                    : draws(curandStatePhilox4_32_10_t());
}

std::vector<Mistake> likely_mistakes(const Start& right) {
  const auto [seed, subsequence, offset, type] = right;
  const auto low = [](std::uint64_t value) { return value & UINT32_MAX; };
  std::vector<Mistake> mistakes{
      {{low(seed), subsequence, offset, type}, "from a seed that is cut to 32 bits"},
      {{0, subsequence, offset, type}, "from a seed of 0"},
      {{seed, 0, offset, type}, "from subsequence 0"},
      {{seed, low(subsequence), offset, type}, "from a subsequence that is cut to 32 bits"},
      {{seed, subsequence, 0, type}, "from an offset of 0"},
      {{seed, subsequence, low(offset), type}, "from an offset that is cut to 32 bits"},
      {{seed, offset, subsequence, type}, "from a subsequence and an offset that are swapped"},
      {{seed, subsequence, offset + 1, type}, "from an offset that is too large by 1"}};
  const std::map<curandRngType_t, std::string> names{
      {CURAND_RNG_PSEUDO_XORWOW, "XORWOW (curandState)"},
      {CURAND_RNG_PSEUDO_MRG32K3A, "MRG32k3a (curandStateMRG32k3a_t)"},
      {CURAND_RNG_PSEUDO_PHILOX4_32_10, "Philox (curandStatePhilox4_32_10_t)"}};
  for (const auto& [other, name] : names) {
    mistakes.push_back({{seed, subsequence, offset, other},
                        fmt::format("from {}, and should come from {}", name, names.at(type))});
  }
  std::erase_if(mistakes, [&](const Mistake& mistake) { return mistake.start == right; });
  return mistakes;
}

Finding with_cause(Finding finding, const Start& right, const Mistake& mistake) {
  if (mistake.start.type != right.type) finding.topic = wrong_generator;
  finding.text += ".\nThe numbers come " + mistake.account;
  return finding;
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

void race_cpu_generator(Case& c, std::size_t n) {
  c.race("one CPU core", [n, values = std::vector<float>()]() mutable {
    values.resize(n);
    curandState state;
    curand_init(1, 0, 0, &state);
    for (float& value : values) value = curand_uniform(&state);
  });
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
                                        const std::vector<T>& expected, double tolerance,
                                        const std::string& sharers) {
  std::optional<Finding> finding = compare(name, actual, expected, tolerance);
  if (!finding || finding->topic != topic::wrong_value) return finding;
  finding->topic = wrong_sequence;
  const auto is_zero = [](T value) { return value == 0; };
  if (actual.size() > 1 && std::ranges::all_of(actual, is_zero)) {
    finding->text += ".\nThey are all 0";
  } else if (const std::size_t period = period_of(actual); period > 0 && period_of(expected) == 0) {
    if (sharers == "threads") finding->topic = streams_identical;
    finding->text +=
        period == 1 ? fmt::format(".\nThey are all the same, so the {} share one stream", sharers)
                    : fmt::format(".\nThey repeat every {} elements, so {} share a stream", period,
                                  sharers);
  } else if (is_biased(actual, expected)) {
    finding->topic = biased;
    finding->text += fmt::format(".\nThey are biased: their mean is {:.3g}, and should be {:.3g}",
                                 mean_of(actual), mean_of(expected));
  }
  return finding;
}

template std::vector<float> host_uniforms(std::size_t, std::uint64_t, std::uint64_t,
                                          curandRngType_t);
template std::vector<double> host_uniforms(std::size_t, std::uint64_t, std::uint64_t,
                                           curandRngType_t);

#define INSTANTIATE(T)                                                                        \
  template std::optional<Finding> compare_sequence(const std::string&, const std::vector<T>&, \
                                                   const std::vector<T>&, double,             \
                                                   const std::string&);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(int)

}  // namespace ch05
