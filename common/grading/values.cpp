#include "common/grading/values.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace grading {
namespace {

template <typename T>
T scaled(T value, int exponent) {
  return std::is_floating_point_v<T> ? static_cast<T>(std::ldexp(value, exponent)) : value;
}

template <typename T>
T any_of(const std::vector<T>& choices, Random& random) {
  return choices[random.below(choices.size())];
}

template <typename T>
T near(T landmark, Random& random) {
  if constexpr (std::is_floating_point_v<T>) {
    using Limits = std::numeric_limits<T>;
    return std::nextafter(landmark, any_of<T>({Limits::lowest(), landmark, Limits::max()}, random));
  } else {
    return static_cast<T>(landmark + random.below(3) - 1);
  }
}

// What `all[i]` becomes. The values before it have been changed already.
template <typename T>
T changed(const std::vector<T>& all, std::size_t i, const Values<T>& values, Pattern pattern,
          Random& random) {
  const T value = all[i];
  const auto size = static_cast<T>(std::abs(static_cast<double>(value)));
  const bool is_chosen = i == 0 || i + 1 == all.size() || random.below(2) == 0;
  const int most = values.most_exponent;
  switch (pattern) {
    case Pattern::fractions:  // mostly positive, so that a sum is far from 0
      return static_cast<T>((1 + 2 * random.signed_unit()) / 2);
    case Pattern::zeros:  // scattered, and filling some whole warps
      return is_chosen || i / 96 % 4 == 1 ? static_cast<T>(std::copysign(0.0, value)) : value;
    case Pattern::constant:
      return all[0];
    case Pattern::runs:
      return i == 0 || random.below(i < 512 ? 8 : 64) == 0 ? value : all[i - 1];
    case Pattern::short_period:
      return all[i % (2 + all.size() % 3)];
    case Pattern::positive:
      return size;
    case Pattern::negative:
      return static_cast<T>(-size);
    case Pattern::tiny:
      return scaled(value, -most);
    case Pattern::huge:
      return scaled(value, most);
    case Pattern::spread:
      return scaled(value, static_cast<int>(random.below(most + 1)) - most / 2);
    case Pattern::extremes:
      if (!is_chosen) return value;
      return values.extremes.empty()
                 ? any_of<T>({std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()},
                             random)
                 : any_of(values.extremes, random);
    case Pattern::ties:
      return is_chosen && !values.landmarks.empty() ? near(any_of(values.landmarks, random), random)
                                                    : value;
    default:
      return value;
  }
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view purpose) : state_(seed) {
  for (const char letter : purpose) state_ = next() + static_cast<unsigned char>(letter);
}

std::string_view words_for(Pattern pattern) {
  constexpr std::array words{"",
                             "",
                             "fractions",
                             "many zeros",
                             "equal values",
                             "runs of equal values",
                             "values that repeat with a short period",
                             "rising values",
                             "only positive values",
                             "only negative values",
                             "tiny values",
                             "huge values",
                             "values of very different sizes",
                             "the most extreme values allowed",
                             "values at or next to the threshold"};
  return words.at(static_cast<std::size_t>(pattern));
}

template <typename T>
std::vector<T> generate(const Values<T>& values, Pattern pattern, Random& random, std::size_t count,
                        std::size_t primes_used) {
  if (pattern == Pattern::primes ||
      (pattern == Pattern::ordinary && count <= values.most_by_hand)) {
    const std::vector<int> primes = first_primes<int>(primes_used + count);
    return {primes.end() - static_cast<std::ptrdiff_t>(count), primes.end()};
  }
  std::vector<T> all = values.ordinary(random, count);
  if (pattern == Pattern::rising) std::ranges::sort(all);
  for (std::size_t i = 0; i < count && pattern != Pattern::ordinary; ++i)
    all[i] = changed(all, i, values, pattern, random);
  return all;
}

#define INSTANTIATE(T) \
  template std::vector<T> generate(const Values<T>&, Pattern, Random&, std::size_t, std::size_t);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(int)
INSTANTIATE(std::uint32_t)
INSTANTIATE(std::uint8_t)
#undef INSTANTIATE

}  // namespace grading
