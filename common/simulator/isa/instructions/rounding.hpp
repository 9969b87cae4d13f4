// Rounding, flushing and saturation, and the floats that C++ has no type for.
#pragma once

#include <cmath>

#include "common/simulator/isa/instructions/compute.hpp"
#include "common/support/callback.hpp"

namespace sim {

enum class Rounding { nearest_even, toward_zero, down, up, nearest_away };

// .rn, .rz, .rm, .rp or .rna; to the nearest if there is none.
Rounding rounding_of(Decoder& decoder);

// The processor rounds that way in the instructions that `emit` makes.
void with_rounding(Decoder& decoder, Rounding rounding, sys::Callback emit);

// A card makes only this NaN in single precision.
inline float canonical(float a) { return a != a ? std::bit_cast<float>(0x7fffffff) : a; }
inline double canonical(double a) { return a; }

template <typename T>
T flushed(T a) {
  return std::abs(a) < std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a;
}

template <typename T>
T saturated(T a) {
  return a > 1 ? 1 : a > 0 ? a : 0;
}

// As in PTX: a NaN loses, and -0 is less than +0.
template <typename T>
T least(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::copysign(T{1}, a) < 0) ? a : b;
}

template <typename T>
T greatest(T a, T b) {
  return std::isnan(b) || a > b || (a == b && std::copysign(T{1}, a) > 0) ? a : b;
}

// min or max, with .NaN and .xorsign.abs.
template <typename T>
T choose(T a, T b, bool is_least, bool nan_wins, bool by_magnitude) {
  if (nan_wins && (std::isnan(a) || std::isnan(b))) return NAN;
  if (!by_magnitude) return is_least ? least(a, b) : greatest(a, b);
  const T chosen = choose(std::abs(a), std::abs(b), is_least, false, false);
  return std::signbit(a) == std::signbit(b) ? chosen : -chosen;
}

struct SmallFloat {
  int exponent_bits;
  int mantissa_bits;
  bool has_infinity = true;

  // Of one element, for a type that is a pair. Refuses any other type.
  static SmallFloat of(const Decoder& decoder, Type type);

  int bits() const { return 1 + exponent_bits + mantissa_bits; }
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  u32 sign() const { return 1U << (bits() - 1); }
  u32 nan() const { return sign() - 1; }
  u32 infinity() const { return nan() >> mantissa_bits << mantissa_bits; }
  u32 largest() const { return (has_infinity ? infinity() : nan()) - 1; }

  double widen(u32 encoded) const;  // bits above the value are ignored
  u32 narrow(double exact, Rounding rounding = Rounding::nearest_even,
             bool stays_finite = false) const;
  u32 flushed(u32 encoded) const {
    return (encoded & infinity()) == 0 ? encoded & sign() : encoded;
  }
};

inline constexpr SmallFloat half_format{5, 10};
inline constexpr SmallFloat bfloat_format{8, 7};

inline bool is_pair(Type type) {
  return type == Type::f16x2 || type == Type::bf16x2 || type == Type::e4m3x2 ||
         type == Type::e5m2x2;
}

// To round twice can go wrong, if the first result is a tie for the second. So these two round to
// odd: of the two numbers around an inexact value, they give the one whose last bit is set.

// `nearest` is too small by `error`, which is a NaN if it is not finite.
template <typename T>
T made_odd(T nearest, T error) {
  using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
  const auto bits = std::bit_cast<Bits>(nearest);
  const Bits is_inexact = std::abs(error) > 0;
  const Bits is_too_far_out = (bits ^ std::bit_cast<Bits>(error)) >> (bits_in<T> - 1);
  return std::bit_cast<T>((bits - (is_inexact & is_too_far_out)) | is_inexact);
}

template <typename T>
T sum_for_narrowing(T a, T b) {
  const T sum = a + b;
  const T part_of_b = sum - a;
  return made_odd(sum, (a - (sum - part_of_b)) + (b - part_of_b));
}

inline float float_for_narrowing(float a) { return a; }
inline float float_for_narrowing(double a) {
  const auto nearest = static_cast<float>(a);
  // The factor keeps the error of a small value from becoming 0.
  return made_odd(nearest, static_cast<float>((a - nearest) * 0x1p300));
}

}  // namespace sim
