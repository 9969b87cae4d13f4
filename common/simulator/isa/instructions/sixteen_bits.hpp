// Half and bfloat16 to float and back, rounding to the nearest. SmallFloat does the same for every
// format and rounding. These have no branches, so a loop over the lanes becomes vector
// instructions.
#pragma once

#include "common/simulator/isa/instructions/rounding.hpp"

namespace sim {

// The compiler would make a branch of `?:`, to skip arithmetic that might raise an exception.
template <typename Bits>
Bits either(bool condition, Bits if_true, Bits if_false) {
  return if_false ^ ((if_true ^ if_false) & -Bits{condition});
}

struct Half {
  using Product = float;  // holds the product of two exactly

  // Bits above the value are ignored.
  static float widen(u32 encoded) {
    const auto magnitude = static_cast<s32>(encoded & 0x7fff);
    const u32 normal = (magnitude << 13) + either(magnitude >= infinity, 2 * rebias, rebias);
    const auto subnormal = std::bit_cast<u32>(static_cast<float>(magnitude) * 0x1p-24F);
    return std::bit_cast<float>(either(magnitude < 0x400, subnormal, normal) | (encoded & 0x8000)
                                                                                   << 16);
  }

  static u32 narrow(float a) {
    const auto magnitude = std::bit_cast<u32>(std::abs(a));
    const auto normal = static_cast<s32>(magnitude - rebias + 0xfff + (magnitude >> 13 & 1)) >> 13;
    // The last place of 0.5 is that of a subnormal half, so this sum does the rounding.
    const u32 subnormal = std::bit_cast<u32>(std::abs(a) + 0.5F) - std::bit_cast<u32>(0.5F);
    const u32 rounded =
        either<u32>(std::abs(a) < 0x1p-14F, subnormal, normal < infinity ? normal : infinity);
    return either<u32>(a != a, 0x7fff, rounded | (std::bit_cast<u32>(a) >> 16 & 0x8000));
  }

 private:
  static constexpr u32 rebias = (127 - 15) << 23;
  static constexpr s32 infinity = 0x7c00;
};

struct Bfloat {
  using Product = double;

  static float widen(u32 encoded) { return std::bit_cast<float>(encoded << 16); }

  static u32 narrow(float a) {
    const auto bits = std::bit_cast<u32>(a);
    return either<u32>(a != a, 0x7fff, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

inline bool is_half(Type type) { return type == Type::f16 || type == Type::f16x2; }
inline bool is_bfloat(Type type) { return type == Type::bf16 || type == Type::bf16x2; }

// Calls `use` with a Half or a Bfloat.
template <typename Use>
void with_sixteen_bits(const Decoder& decoder, Type type, Use use) {
  if (is_half(type)) return use(Half{});
  if (is_bfloat(type)) return use(Bfloat{});
  decoder.refuse();
}

}  // namespace sim
