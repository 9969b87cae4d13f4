// Arithmetic on integers. It wraps round, so signed values are added and multiplied as unsigned.
#include <algorithm>

#include "common/simulator/isa/instructions/carry.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

s32 saturated(s64 exact) { return static_cast<s32>(std::clamp<s64>(exact, INT32_MIN, INT32_MAX)); }

// With -G, the address of a local variable is made by adding its offset to %SP.
bool is_address_of_local(const Decoder& decoder) {
  return decoder.operand(1).name == "%SP" && decoder.operand(2).kind == ptx::Operand::Kind::integer;
}

void add(Decoder& decoder) {
  if (decoder.accept("cc")) return add_with_carry(decoder, true);
  const Type type = decoder.type();
  if (decoder.accept("sat"))
    return map(decoder, [](s32 a, s32 b) { return saturated(s64{a} + b); });
  with_cell(type, [&]<typename T>(T) {
    const Register<T> b =
        is_address_of_local(decoder)
            ? decoder.constant<T>(decoder.symbols.step_to_local(decoder.literal(2)))
            : decoder.source<T>(2);
    compute(decoder, decoder.target<T>(0), std::plus<T>(), decoder.source<T>(1), b);
  });
}

void sub(Decoder& decoder) {
  if (decoder.accept("cc")) return add_with_carry(decoder, true);
  const Type type = decoder.type();
  if (decoder.accept("sat"))
    return map(decoder, [](s32 a, s32 b) { return saturated(s64{a} - b); });
  with_cell(type, [&]<typename T>(T) { map(decoder, [](T a, T b) { return a - b; }); });
}

template <typename T>
void multiply_wide(Decoder& decoder, bool adds) {
  using Whole = Twice<T>;
  using Bits = std::make_unsigned_t<Whole>;
  if (adds)
    return map(decoder, [](T a, T b, Bits c) { return static_cast<Bits>(Whole{a} * b) + c; });
  map(decoder, [](T a, T b) { return Whole{a} * b; });
}

void multiply(Decoder& decoder) {
  if (decoder.accept("cc")) return add_with_carry(decoder, true);
  const bool adds = decoder.name() == "mad";
  const std::string_view half = decoder.expect_any({"lo", "hi", "wide"});
  const Type type = decoder.type();
  if (half == "lo") {
    return with_cell(type, [&]<typename T>(T) {
      if (adds) return map(decoder, [](T a, T b, T c) { return a * b + c; });
      map(decoder, [](T a, T b) { return a * b; });
    });
  }
  if (adds && half == "hi" && decoder.accept("sat")) {
    return map_each(decoder,
                    [](s32 a, s32 b, s32 c) { return saturated(s64{high_half(a, b)} + c); });
  }
  with_integer(decoder, type, [&]<typename T>(T) {
    using Bits = std::make_unsigned_t<T>;
    if (half == "hi" && !adds) return map(decoder, [](T a, T b) { return high_half(a, b); });
    if (half == "hi") {
      return map_each(decoder, [](T a, T b, Bits c) -> Bits { return Bits(high_half(a, b)) + c; });
    }
    if constexpr (sizeof(T) < 8) return multiply_wide<T>(decoder, adds);
    decoder.refuse();
  });
}

void multiply_24_bits(Decoder& decoder) {
  const int shift = decoder.expect_any({"lo", "hi"}) == "hi" ? 16 : 0;
  const bool saturates = decoder.accept("sat");
  const bool is_signed = ptx::is_signed(decoder.type());
  const auto low_bits = [=](u32 a) {
    return is_signed ? s64{static_cast<s32>(a << 8) >> 8} : a & 0xffffff;
  };
  const auto mad = [=](u32 a, u32 b, s32 c) {
    const s64 sum = s64{static_cast<s32>(low_bits(a) * low_bits(b) >> shift)} + c;
    return saturates ? saturated(sum) : static_cast<s32>(sum);
  };
  compute_each(decoder, decoder.target<s32>(0), mad, decoder.source<u32>(1), decoder.source<u32>(2),
               decoder.name() == "mad24" ? decoder.source<s32>(3) : decoder.constant<s32>(0));
}

template <typename T>
T negated(T a) {
  return static_cast<T>(-static_cast<std::make_unsigned_t<T>>(a));
}

// PTX leaves division by zero to the machine, and a card gives all ones.
void divide(Decoder& decoder) {
  const bool wants_remainder = decoder.name() == "rem";
  with_integer(decoder, decoder.type(), [&]<typename T>(T) {
    map_each(decoder, [=](T a, T b) -> T {
      if (b == 0) return static_cast<T>(-1);
      if (std::is_signed_v<T> && b == static_cast<T>(-1)) return wants_remainder ? 0 : negated(a);
      return wants_remainder ? a % b : a / b;
    });
  });
}

void absolute(Decoder& decoder) {
  with_unsigned(decoder, decoder.type(), [&]<typename Bits>(Bits) {
    using T = std::make_signed_t<Bits>;
    map(decoder, [](T a) { return a < 0 ? negated(a) : a; });
  });
}

void negate(Decoder& decoder) {
  with_cell(decoder.type(), [&]<typename T>(T) { map(decoder, [](T a) { return -a; }); });
}

void minimum(Decoder& decoder) {
  with_integer(decoder, decoder.type(),
               [&]<typename T>(T) { map(decoder, [](T a, T b) { return a < b ? a : b; }); });
}

void maximum(Decoder& decoder) {
  with_integer(decoder, decoder.type(),
               [&]<typename T>(T) { map(decoder, [](T a, T b) { return a > b ? a : b; }); });
}

void sum_of_absolute_difference(Decoder& decoder) {
  with_integer(decoder, decoder.type(), [&]<typename T>(T) {
    using Bits = std::make_unsigned_t<T>;
    map_each(decoder, [](T a, T b, Bits c) -> Bits {
      return c + Bits(std::max(a, b)) - Bits(std::min(a, b));
    });
  });
}

void dot_product(Decoder& decoder) {
  const int count = decoder.name() == "dp4a" ? 4 : 2;
  const int skipped = count == 2 && decoder.expect_any({"lo", "hi"}) == "hi" ? 2 : 0;
  const int bits = 32 / count;
  const u32 a_sign = u32{ptx::is_signed(decoder.type())} << (bits - 1);
  const u32 b_sign = u32{ptx::is_signed(decoder.type())} << 7;
  map(decoder, [=, mask = (1U << bits) - 1](u32 a, u32 b, u32 sum) {
    b >>= 8 * skipped;
    // There are always four turns, so that the loop unrolls. The spare ones add nothing.
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i, a >>= bits, b >>= 8)
      sum += (((a & mask) ^ a_sign) - a_sign) * (((b & 0xff) ^ b_sign) - b_sign);
    return sum;
  });
}

}  // namespace

Family integer_arithmetic() {
  return {{"add", add},
          {"sub", sub},
          {"mul", multiply},
          {"mad", multiply},
          {"mul24", multiply_24_bits},
          {"mad24", multiply_24_bits},
          {"div", divide},
          {"rem", divide},
          {"abs", absolute},
          {"neg", negate},
          {"min", minimum},
          {"max", maximum},
          {"sad", sum_of_absolute_difference},
          {"dp4a", dot_product},
          {"dp2a", dot_product}};
}

}  // namespace sim
