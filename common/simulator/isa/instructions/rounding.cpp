#include "common/simulator/isa/instructions/rounding.hpp"

#include <cfenv>

namespace sim {

Rounding rounding_of(Decoder& decoder) {
  const std::string_view name = decoder.accept_any({"rn", "rz", "rm", "rp", "rna"});
  return name == "rz"    ? Rounding::toward_zero
         : name == "rm"  ? Rounding::down
         : name == "rp"  ? Rounding::up
         : name == "rna" ? Rounding::nearest_away
                         : Rounding::nearest_even;
}

void with_rounding(Decoder& decoder, Rounding rounding, sys::Callback emit) {
  if (rounding == Rounding::nearest_even) return emit();
  const int mode = rounding == Rounding::down ? FE_DOWNWARD
                   : rounding == Rounding::up ? FE_UPWARD
                                              : FE_TOWARDZERO;
  decoder.emit([mode](Warp&, Lanes) { std::fesetround(mode); });
  emit();
  decoder.emit([](Warp&, Lanes) { std::fesetround(FE_TONEAREST); });
}

SmallFloat SmallFloat::of(const Decoder& decoder, Type type) {
  if (type == Type::f16 || type == Type::f16x2) return half_format;
  if (type == Type::bf16 || type == Type::bf16x2) return bfloat_format;
  if (type == Type::e4m3 || type == Type::e4m3x2) return {4, 3, false};
  if (type == Type::e5m2 || type == Type::e5m2x2) return {5, 2};
  if (type == Type::tf32) return {8, 10};
  decoder.refuse();
}

double SmallFloat::widen(u32 encoded) const {
  const u64 magnitude = encoded & nan();
  const double signum = (encoded & sign()) != 0 ? -1 : 1;
  if (magnitude > largest())
    return std::copysign(has_infinity && magnitude == infinity() ? INFINITY : NAN, signum);

  const u64 rebias = static_cast<u64>(1023 - bias()) << 52;
  if (magnitude >> mantissa_bits != 0)
    return signum * std::bit_cast<double>((magnitude << (52 - mantissa_bits)) + rebias);
  return signum * static_cast<double>(magnitude) *
         std::bit_cast<double>(rebias - (u64(mantissa_bits - 1) << 52));
}

u32 SmallFloat::narrow(double exact, Rounding rounding, bool stays_finite) const {
  if (std::isnan(exact)) return nan();
  const u32 sign_bit = std::signbit(exact) ? sign() : 0;
  if (std::isinf(exact)) return sign_bit | (stays_finite ? largest() : infinity());
  const int own_exponent = static_cast<int>(std::bit_cast<u64>(exact) >> 52 & 0x7ff) - 1023;
  const int exponent = std::max(own_exponent, 1 - bias());
  // In units of the last place.
  const double units =
      std::abs(exact) * std::bit_cast<double>(u64(1023 + mantissa_bits - exponent) << 52);
  u64 whole = static_cast<u64>(units);
  const double rest = units - static_cast<double>(whole);
  const bool is_outward = rounding == (sign_bit != 0 ? Rounding::down : Rounding::up);
  const bool is_nearest = rounding == Rounding::nearest_even || rounding == Rounding::nearest_away;
  const bool tie_goes_out = rounding == Rounding::nearest_away || whole % 2 == 1;
  if (is_nearest ? rest > 0.5 || (rest == 0.5 && tie_goes_out) : is_outward && rest > 0) ++whole;
  const u64 magnitude = (u64(exponent + bias() - 1) << mantissa_bits) + whole;
  if (magnitude <= largest()) return sign_bit | magnitude;
  return sign_bit | (stays_finite || !(is_nearest || is_outward) ? largest() : infinity());
}

}  // namespace sim
