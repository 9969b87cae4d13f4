#include "common/simulator/isa/instructions/aligned_sums.hpp"

#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

// These stand for the exponents of special values. Whatever the other factor is, a product with a
// zero is below every real exponent, and one with an infinity or a NaN is above them all.
constexpr s32 exponent_of_zero = -1000;
constexpr s32 exponent_of_non_finite = 4000;
constexpr s32 largest_real_exponent = 2 * 127;
// No sum is aligned to less, so that there is a scale even if every term is zero.
constexpr s32 least_alignment = -133;

// Subnormal values have this exponent too.
s32 least_exponent(Type type) {
  return type == Type::e4m3 ? -6 : type == Type::e5m2 || type == Type::f16 ? -14 : -126;
}

// A plane, with the exponent of each value. What is not finite has become 0.
template <typename Real>
struct Terms {
  PerLane<Real> values;
  PerLane<s16> exponents;

  [[gnu::always_inline]] void set(const Plane& plane, s32 least) {
    for (int i = 0; i < warp_size; ++i) {
      const auto bits = std::bit_cast<s32>(static_cast<float>(plane.values[i]));
      const s32 exponent = (bits >> 23 & 0xff) - 127;
      const bool is_finite = exponent < 128;
      const s32 if_finite =
          either((bits & INT32_MAX) == 0, exponent_of_zero, exponent < least ? least : exponent);
      values[i] = std::bit_cast<float>(either(is_finite, bits, 0));
      exponents[i] = static_cast<s16>(either(is_finite, if_finite, exponent_of_non_finite));
    }
  }
};

// With std::min, the compiler would not make vector instructions of the loop.
inline s32 at_most(s32 value, s32 limit) { return either(value < limit, value, limit); }

inline double power_of_two(s32 exponent) {
  return std::bit_cast<double>(u64{static_cast<u32>(exponent + 1023)} << 52);
}

// Toward zero, but what is too large for a float becomes infinite.
inline float truncated_sum(double exact, int fraction_bits) {
  const auto cut =
      std::bit_cast<double>(std::bit_cast<u64>(exact) & UINT64_MAX << (52 - fraction_bits));
  // Only a subnormal float is rounded here, and it must not grow.
  const auto nearest = static_cast<float>(cut);
  const auto growth = static_cast<float>((std::abs(double{nearest}) - std::abs(cut)) * 0x1p300);
  const u32 is_too_large = u32{growth > 0} & u32{std::abs(nearest) < INFINITY};
  return std::bit_cast<float>(std::bit_cast<u32>(nearest) - is_too_large);
}

// `Real` holds any product exactly. The loops over k are unrolled, so that those over the columns
// become vector instructions.
template <typename Real, int depth, int fraction_bits>
[[gnu::always_inline]] inline void add_aligned(const AlignedSums& types, const Plane* a,
                                               const Plane* b, Plane* sums) {
  std::array<Terms<Real>, depth> left;
  std::array<Terms<Real>, depth> right;
  for (int k = 0; k < depth; ++k) {
    left[k].set(a[k], least_exponent(types.a_type));
    right[k].set(b[k], least_exponent(types.b_type));
  }
  for (int row = 0; row < AlignedSums::rows; ++row) {
    Terms<double> old;
    old.set(sums[row], least_exponent(types.sum_type));
    PerLane<s16> alignments;
    s16 largest_in_row = 0;
    for (int column = 0; column < warp_size; ++column) {
      s16 largest = std::max<s16>(old.exponents[column], least_alignment);
#pragma GCC unroll 32
      for (int k = 0; k < depth; ++k) {
        const auto own = static_cast<s16>(left[k].exponents[row] + right[k].exponents[column]);
        largest = own > largest ? own : largest;
      }
      largest_in_row = largest > largest_in_row ? largest : largest_in_row;
      alignments[column] = largest;
    }

    Plane result;
    for (int column = 0; column < warp_size; ++column) {
      const s32 shift = fraction_bits - at_most(alignments[column], largest_real_exponent);
      // Where this limit applies, all the products are zero.
      constexpr s32 largest_shift = std::numeric_limits<Real>::max_exponent - 1;
      const auto scale = static_cast<Real>(power_of_two(at_most(shift, largest_shift)));
      s32 products = 0;  // each is below 4 << fraction_bits, so there is just room
#pragma GCC unroll 32
      for (int k = 0; k < depth; ++k)
        products += static_cast<s32>(left[k].values[row] * right[k].values[column] * scale);
      const double start = static_cast<s32>(old.values[column] * power_of_two(shift));
      result.values[column] = (start + products) * power_of_two(-shift);
    }
    if (types.sum_type == Type::f32) {
      for (double& sum : result.values) sum = truncated_sum(sum, std::min(fraction_bits, 23));
    }

    // Infinities and NaNs follow the usual rules.
    for (int column = 0; largest_in_row > largest_real_exponent && column < warp_size; ++column) {
      if (alignments[column] <= largest_real_exponent) continue;
      double& sum = result.values[column] = sums[row].values[column];
      for (int k = 0; k < depth; ++k) sum += a[k].values[row] * b[k].values[column];
    }
    sums[row] = result;
  }
}

SIM_VECTORISED void add_aligned_by_type(const AlignedSums& types, const Plane* a, const Plane* b,
                                        Plane* sums) {
  if (types.a_type == Type::f16) return add_aligned<float, 16, 25>(types, a, b, sums);
  if (types.a_type == Type::bf16) return add_aligned<double, 16, 25>(types, a, b, sums);
  if (types.a_type == Type::tf32) return add_aligned<double, 8, 25>(types, a, b, sums);
  add_aligned<float, 32, 13>(types, a, b, sums);
}

}  // namespace

void AlignedSums::add(const Plane* a, const Plane* b, Plane* sums) const {
  add_aligned_by_type(*this, a, b, sums);
}

}  // namespace sim
