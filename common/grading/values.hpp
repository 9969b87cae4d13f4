// Seeded inputs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace grading {

// SplitMix64. The standard distributions differ between libraries, and a seed must give the same
// inputs on the instructor's machine as on the student's.
class Random {
 public:
  Random() = default;
  Random(std::uint64_t seed, std::string_view purpose);

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  std::uint64_t below(std::uint64_t limit) { return next() % limit; }

  // In [-1, 1), with every bit of a double's significand in use.
  double signed_unit() { return static_cast<double>(static_cast<std::int64_t>(next())) * 0x1p-63; }

 private:
  std::uint64_t state_ = 0;
};

// Of both signs, and up to 100 in size.
template <typename T>
std::vector<T> random_values(Random& random, std::size_t n) {
  std::vector<T> values(n);
  for (T& value : values) value = static_cast<T>(100 * random.signed_unit());
  return values;
}

// 2, 3, 5 and so on: small enough to multiply by hand, and each product names its factors.
template <typename T>
std::vector<T> first_primes(std::size_t count) {
  std::vector<T> primes;
  for (int number = 2; primes.size() < count; ++number) {
    const auto divides = [&](T prime) { return number % static_cast<int>(prime) == 0; };
    if (std::ranges::none_of(primes, divides)) primes.push_back(static_cast<T>(number));
  }
  return primes;
}

// From the smallest up: either side of a vector, a warp and the usual blocks. Empty comes last,
// because a student who has just begun should hear about the general case first.
inline const std::vector<std::size_t> awkward_sizes{
    1, 2, 3, 4, 5, 7, 31, 32, 33, 64, 65, 255, 256, 257, 1023, 1025, 2050, 4099, 0};

}  // namespace grading
