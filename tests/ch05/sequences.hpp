// cuRAND's own sequences, computed on the CPU, and what a departure from one shows.
#pragma once

#include <curand.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/grading/grading.hpp"
#include "tests/ch05/topics.hpp"

namespace ch05 {

// About the fewest instructions in which one of cuRAND's generators makes 32 bits.
inline constexpr double operations_of_draw = 10;

// What a generator of the host API gives.
template <typename T>
std::vector<T> host_uniforms(std::size_t n, std::uint64_t seed, std::uint64_t offset,
                             curandRngType_t type = CURAND_RNG_PSEUDO_XORWOW);

// The three arguments of curand_init, and the generator.
struct Start {
  std::uint64_t seed;
  std::uint64_t subsequence;
  std::uint64_t offset = 0;
  curandRngType_t type = CURAND_RNG_PSEUDO_PHILOX4_32_10;

  bool operator==(const Start&) const = default;
};

// What the first `n` calls of curand_uniform give.
std::vector<float> device_uniforms(std::size_t n, const Start& start);

// Where numbers that should come from `right` may come from by mistake. Each account continues "the
// numbers come ".
struct Mistake {
  Start start;
  std::string account;
};
std::vector<Mistake> likely_mistakes(const Start& right);
grading::Finding with_cause(grading::Finding finding, const Start& right, const Mistake& mistake);

// How far one walker moves in each of `calls` calls of `steps` steps.
std::vector<int> walk(std::uint64_t seed, std::uint64_t subsequence, int steps, int calls);

// A new one for each call. With a pattern that is not ordinary, it is 0 or has all its bits set.
inline std::uint64_t next_seed(grading::Case& c) {
  const grading::Pattern pattern = c.shape().pattern;
  return pattern == grading::Pattern::zeros      ? 0
         : pattern == grading::Pattern::extremes ? UINT64_MAX
                                                 : c.random().next();
}
inline const std::vector seed_patterns{grading::Pattern::zeros, grading::Pattern::extremes};

// The plainest quick generator on one core: the rival in the speed tests.
void race_cpu_generator(grading::Case& c, std::size_t n);

enum class Distribution { uniform, normal };

// `first` is a multiple of 4.
std::vector<float> philox_values(Distribution distribution, std::uint64_t seed,
                                 std::uint64_t subsequence, std::size_t first, std::size_t n);

// Like grading::compare, but also says if the values repeat or are biased, when the right ones are
// not. `sharers` are those who would repeat each other's numbers.
template <typename T>
std::optional<grading::Finding> compare_sequence(const std::string& name,
                                                 const std::vector<T>& actual,
                                                 const std::vector<T>& expected,
                                                 double tolerance = 0,
                                                 const std::string& sharers = "threads");

}  // namespace ch05
