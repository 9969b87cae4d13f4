// Seeded inputs, and the patterns in them that have caught wrong answers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>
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

// Of both signs, and up to 100 in size. Unsigned ones use all their bits.
template <typename T>
std::vector<T> random_values(Random& random, std::size_t n) {
  std::vector<T> values(n);
  for (T& value : values)
    value = std::is_unsigned_v<T> ? static_cast<T>(random.next())
                                  : static_cast<T>(100 * random.signed_unit());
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

enum class Pattern {
  ordinary,
  primes,     // for checking by hand
  fractions,  // where the ordinary values are whole numbers
  zeros,      // half of the values, of both signs
  constant,
  runs,  // of equal values
  short_period,
  rising,
  positive,
  negative,
  tiny,
  huge,
  spread,    // each value has its own scale
  extremes,  // many values are the least or the most that is allowed
  ties       // many values are at a landmark, or next to it
};

// Whether a wrong result that equals some other sum or element does so by no chance.
inline bool is_telling(Pattern pattern) { return pattern <= Pattern::primes; }

// Continues "With n = 5 and ". Empty for the ordinary pattern.
std::string_view words_for(Pattern pattern);

// The patterns that suit each kind of input.
namespace patterns {
using enum Pattern;
inline const std::vector whole_numbers{zeros, constant, runs, short_period, rising, extremes};
inline const std::vector reals{zeros,    constant, runs, short_period, rising,
                               positive, negative, tiny, huge,         spread};
inline const std::vector factors{fractions, zeros, constant, short_period, positive,
                                 negative,  tiny,  huge,     spread};
}  // namespace patterns

// What a contract allows in an array.
template <typename T>
struct Values {
  std::function<std::vector<T>(Random&, std::size_t count)> ordinary = random_values<T>;
  int most_exponent = 100;        // they may be multiplied or divided by 2 to this power
  std::vector<T> extremes = {};   // by default, those of the type
  std::vector<T> landmarks = {};  // such as a threshold
  std::size_t most_by_hand = 0;   // an array as short as this has primes for its ordinary values
};

// For float, double, int, std::uint32_t and std::uint8_t. Primes go on after those that are used.
template <typename T>
std::vector<T> generate(const Values<T>& values, Pattern pattern, Random& random, std::size_t count,
                        std::size_t primes_used = 0);

// From the smallest up: either side of a vector, a warp and the usual blocks. Empty comes last,
// because a student who has just begun should hear about the general case first.
inline const std::vector<std::size_t> awkward_sizes{
    1, 2, 3, 4, 5, 7, 31, 32, 33, 64, 65, 255, 256, 257, 1023, 1025, 2050, 4099, 0};

}  // namespace grading
