// Integers that are wider or narrower than a register.
#pragma once

#include "common/simulator/isa/instructions/compute.hpp"

namespace sim {

template <typename T>
using Twice = std::conditional_t<
    sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, s64, u64>,
                       std::conditional_t<std::is_signed_v<T>, s32, u32>>>;

template <typename T>
T high_half(T a, T b) {
  return static_cast<T>(Twice<T>{a} * b >> bits_in<T>);
}

// One of the equal parts of a word.
inline s64 field(u64 word, int index, int bits, bool is_signed) {
  const u64 at_top = word << (64 - bits * (index + 1));
  return is_signed ? static_cast<s64>(at_top) >> (64 - bits)
                   : static_cast<s64>(at_top >> (64 - bits));
}

// add.cc, addc, sub.cc, subc, mad.cc and madc.
void add_with_carry(Decoder& decoder, bool sets_carry);

}  // namespace sim
