// cvt. A narrow source is first widened, which is exact, so that few pairs of types need code.
#include <algorithm>
#include <utility>

#include "common/simulator/isa/instructions/carry.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

using Huge = __int128_t;

Huge lowest(Type type) { return ptx::is_signed(type) ? -(Huge{1} << (ptx::bits_of(type) - 1)) : 0; }
Huge highest(Type type) { return lowest(type) + (Huge{1} << ptx::bits_of(type)) - 1; }

// Fills the rest of a 32-bit cell with zeros or with the sign.
void extend(Decoder& decoder, Register<u32> target, Register<u32> source, Type type) {
  const int unused = 32 - ptx::bits_of(type);
  if (!ptx::is_signed(type))
    return compute(decoder, target, [=](u32 a) { return a << unused >> unused; }, source);
  compute(decoder, target, [=](u32 a) { return static_cast<s32>(a << unused) >> unused; }, source);
}

// Calls `use` with the source, as a register of 32 or 64 bits with the right signedness.
template <typename Use>
void with_integer_source(Decoder& decoder, Type from, Use use) {
  if (from == Type::u64) return use(decoder.source<u64>(1));
  if (from == Type::s64) return use(decoder.source<s64>(1));
  Register<u32> source = decoder.source<u32>(1);
  if (ptx::bits_of(from) < 32) {
    const Register<u32> narrow = std::exchange(source, decoder.temporary<u32>());
    extend(decoder, source, narrow, from);
  }
  ptx::is_signed(from) ? use(Register<s32>{source}) : use(source);
}

template <typename Use>
void with_integer_target(Decoder& decoder, Type to, Use use) {
  if (ptx::bits_of(to) == 64) return use(decoder.target<u64>(0));
  use(Register<u32>{ptx::is_signed(to) ? Row{decoder.target<s32>(0)}
                                       : Row{decoder.target<u32>(0)}});
}

void integer_to_integer(Decoder& decoder, Type to, Type from) {
  const bool saturates = decoder.accept("sat");
  with_integer_source(decoder, from, [&]<typename From>(Register<From> source) {
    with_integer_target(decoder, to, [&]<typename To>(Register<To> target) {
      if (saturates) {
        const auto clamp = [to](From a) { return std::clamp<Huge>(a, lowest(to), highest(to)); };
        return compute_each(decoder, target, clamp, source);
      }
      compute(decoder, target, [](From a) { return static_cast<To>(a); }, source);
      if (ptx::bits_of(to) < 32) extend(decoder, {target}, {target}, to);
    });
  });
}

// A double holds every kind of float. Operand `index` may be a pair, and `part` chooses.
Register<double> float_source(Decoder& decoder, Type from, bool flushes, std::size_t index = 1,
                              int part = 0) {
  if (from == Type::f64) return decoder.source<double>(index);
  if (from == Type::f32) {
    return value(
        decoder, [=](float a) -> double { return flushes ? flushed(a) : a; },
        decoder.source<float>(index));
  }
  const SmallFloat format = SmallFloat::of(decoder, from);
  const Register<double> wide = decoder.temporary<double>();
  compute_each(
      decoder, wide, [=](u32 a) { return format.widen(a >> part * format.bits()); },
      decoder.source<u32>(index));
  return wide;
}

Register<double> rounded_to_whole(Decoder& decoder, Register<double> source) {
  const std::string_view way = decoder.accept_any({"rni", "rzi", "rmi", "rpi"});
  if (way == "rni") return value(decoder, [](double a) { return std::nearbyint(a); }, source);
  if (way == "rzi") return value(decoder, [](double a) { return std::trunc(a); }, source);
  if (way == "rmi") return value(decoder, [](double a) { return std::floor(a); }, source);
  if (way == "rpi") return value(decoder, [](double a) { return std::ceil(a); }, source);
  return source;
}

void float_to_integer(Decoder& decoder, Type to, Type from) {
  decoder.accept("sat");  // it always does
  const Register<double> whole =
      rounded_to_whole(decoder, float_source(decoder, from, decoder.accept("ftz")));
  const u64 for_nan =
      from == Type::f64 || ptx::bits_of(to) == 64 ? u64{1} << (ptx::bits_of(to) - 1) : 0;
  const auto convert = [=, low = static_cast<s64>(lowest(to)),
                        high = static_cast<u64>(highest(to))](double a) -> u64 {
    if (std::isnan(a)) return ptx::is_signed(to) ? -for_nan : for_nan;
    if (a <= static_cast<double>(low)) return low;
    if (a >= static_cast<double>(high)) return high;
    return a < 0 ? static_cast<s64>(a) : static_cast<u64>(a);
  };
  with_integer_target(decoder, to,
                      [&](auto target) { compute_each(decoder, target, convert, whole); });
}

// `low` goes to a pair's lower half.
void to_small_float(Decoder& decoder, Type to, Register<double> low, Register<double> high) {
  const SmallFloat format = SmallFloat::of(decoder, to);
  const Rounding rounding = rounding_of(decoder);
  const bool saturates = decoder.accept("sat");
  const bool rectifies = decoder.accept("relu");
  const bool stays_finite = decoder.accept("satfinite");
  const auto narrow = [=](double a) {
    return format.narrow(saturates             ? saturated(a)
                         : rectifies && a <= 0 ? 0
                                               : a,
                         rounding, stays_finite);
  };
  const auto encode = [=](double a, double b) {
    return narrow(a) | (is_pair(to) ? narrow(b) << format.bits() : 0);
  };
  compute_each(decoder, decoder.target<u32>(0), encode, low, high);
}

// Whether the conversion only rounds to the nearest half or bfloat16, which has a quick way.
bool accept_plain_narrowing(Decoder& decoder, Type to) {
  return (is_half(to) || is_bfloat(to)) && !decoder.has("sat") && !decoder.has("relu") &&
         !decoder.has("satfinite") && decoder.accept("rn");
}

void narrow_floats(Decoder& decoder, Type to) {
  with_sixteen_bits(decoder, to, [&]<typename Format>(Format) {
    if (!is_pair(to)) return map(decoder, [](float a) { return Format::narrow(a); });
    map(decoder,
        [](float high, float low) { return Format::narrow(high) << 16 | Format::narrow(low); });
  });
}

template <typename From>
void to_float(Decoder& decoder, Type to, Register<From> source, bool flushes) {
  with_float(decoder, to, [&]<typename T>(T) {
    const Register<T> target = decoder.target<T>(0);
    with_rounding(decoder, rounding_of(decoder), [&] {
      compute(decoder, target, [](From a) { return canonical(static_cast<T>(a)); }, source);
    });
    if (flushes && to == Type::f32)
      compute(decoder, target, [](T a) { return flushed(a); }, target);
    if (decoder.accept("sat")) compute(decoder, target, [](T a) { return saturated(a); }, target);
  });
}

void integer_to_float(Decoder& decoder, Type to, Type from) {
  decoder.accept("ftz");
  with_integer_source(decoder, from, [&]<typename From>(Register<From> source) {
    if (to >= Type::f32) return to_float(decoder, to, source, false);
    if constexpr (sizeof(From) == 4) {
      // An integer that a float cannot hold is far too large for a half.
      const auto narrow = [](From a) { return Half::narrow(static_cast<float>(a)); };
      if (to == Type::f16 && accept_plain_narrowing(decoder, to))
        return compute(decoder, decoder.target<u32>(0), narrow, source);
    }
    const auto widen = [](From a) {
      const From low = a % 65536;
      return sum_for_narrowing(static_cast<double>(a - low), static_cast<double>(low));
    };
    const Register<double> wide = decoder.temporary<double>();
    compute_each(decoder, wide, widen, source);
    to_small_float(decoder, to, wide, wide);
  });
}

// These three keep what they can of a NaN's bits, where all else makes one NaN of its own.
void bfloat_to_float(Decoder& decoder) {
  map(decoder, [](u32 a) { return a << 16; });
}

void float_to_tf32(Decoder& decoder) {
  const std::string_view mode = decoder.expect_any({"rna", "rn", "rz"});
  map_each(decoder, [is_away = mode == "rna", is_even = mode == "rn", relu = decoder.accept("relu"),
                     stays_finite = decoder.accept("satfinite")](float a) {
    constexpr u32 unit = 1 << 13;
    if (!is_away && std::isnan(a)) return std::bit_cast<u32>(canonical(a)) & -unit;
    const u32 bits = relu && std::signbit(a) ? 0 : std::bit_cast<u32>(a);
    const u32 increment = is_away ? unit / 2 : is_even ? unit / 2 - 1 + bits / unit % 2 : 0;
    const u32 rounded = (bits + (std::isfinite(a) ? increment : 0)) & -unit;
    return stays_finite && !std::isfinite(std::bit_cast<float>(rounded)) ? rounded - unit : rounded;
  });
}

void narrow_double(Decoder& decoder, Type to) {
  const Rounding rounding = rounding_of(decoder);
  if (to == Type::f32) {
    return with_rounding(decoder, rounding,
                         [&] { map(decoder, [](double a) { return static_cast<float>(a); }); });
  }
  map_each(decoder, [rounding, format = SmallFloat::of(decoder, to)](double a) -> u32 {
    if (!std::isnan(a)) return format.narrow(a, rounding);
    const u32 payload = std::bit_cast<u64>(a) >> (52 - format.mantissa_bits) & format.nan();
    const u32 quiet = 1U << (format.mantissa_bits - 1);
    return (std::signbit(a) ? format.sign() : 0) | payload | quiet;
  });
}

void float_to_float(Decoder& decoder, Type to, Type from) {
  if (to == Type::f32 && from == Type::bf16) return bfloat_to_float(decoder);
  if (to == Type::tf32) return float_to_tf32(decoder);
  const bool flushes = decoder.accept("ftz") && to >= Type::f32;
  if (to == Type::f32 && from == Type::f16 && !decoder.has("sat")) {
    rounding_of(decoder);  // it is exact
    return map(decoder, [](u32 a) { return canonical(Half::widen(a)); });
  }
  if (from == Type::f32 && accept_plain_narrowing(decoder, to)) return narrow_floats(decoder, to);
  if (from == Type::f64 && (to == Type::f32 || to == Type::f16 || to == Type::bf16) && !flushes &&
      !decoder.has("sat"))
    return narrow_double(decoder, to);
  const Register<double> first = rounded_to_whole(decoder, float_source(decoder, from, flushes));
  if (to >= Type::f32) return to_float(decoder, to, first, flushes);
  if (!is_pair(to)) return to_small_float(decoder, to, first, first);
  if (is_pair(from))
    return to_small_float(decoder, to, first, float_source(decoder, from, flushes, 1, 1));
  to_small_float(decoder, to, float_source(decoder, from, flushes, 2), first);
}

void pack(Decoder& decoder, Type to) {
  decoder.expect_any({"sat"});
  decoder.accept("b32");
  const int bits = ptx::bits_of(to);
  if (bits > 16) decoder.refuse();
  const auto clamp = [=](s32 a) {
    return static_cast<u32>(std::clamp<Huge>(a, lowest(to), highest(to))) & ((1U << bits) - 1);
  };
  const auto join = [=](s32 a, s32 b, u32 rest) {
    return (u64{rest} << bits | clamp(a)) << bits | clamp(b);
  };
  compute_each(decoder, decoder.target<u32>(0), join, decoder.source<s32>(1),
               decoder.source<s32>(2),
               bits == 16 ? decoder.constant<u32>(0) : decoder.source<u32>(3));
}

void convert(Decoder& decoder) {
  const Type to = decoder.type();
  const Type from = decoder.type();
  if (to <= Type::b128 || from <= Type::b128) decoder.refuse();
  if (decoder.accept("pack")) return pack(decoder, to);
  if (ptx::is_floating(from))
    return (ptx::is_floating(to) ? float_to_float : float_to_integer)(decoder, to, from);
  (ptx::is_floating(to) ? integer_to_float : integer_to_integer)(decoder, to, from);
}

}  // namespace

Family conversions() { return {{"cvt", convert}}; }

}  // namespace sim
