// Hopper's DPX instructions: add, min and max on pairs of 16-bit integers, and with a floor of 0.
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {

bool decode_if_dpx(Decoder& decoder) {
  const std::string_view pair = decoder.accept_any({"s16x2", "u16x2"});
  if (pair.empty() && !(decoder.has("relu") && decoder.next_type() == Type::s32)) return false;
  if (pair.empty()) decoder.type();
  const std::string_view name = decoder.name();
  if (name != "add" && name != "min" && name != "max") decoder.refuse();
  const auto combine = [adds = name == "add", is_least = name == "min",
                        floor = decoder.accept("relu") ? 0 : INT32_MIN](s32 a, s32 b) {
    return std::max(adds ? a + b : is_least ? std::min(a, b) : std::max(a, b), floor);
  };
  if (pair.empty()) return map_each(decoder, [=](s32 a, s32 b) { return combine(a, b); }), true;
  map_each(decoder, [=, is_signed = pair == "s16x2"](u32 a, u32 b) {
    const auto widen = [&](u32 half) -> s32 {
      return is_signed ? static_cast<s16>(half) : static_cast<u16>(half);
    };
    return (combine(widen(a), widen(b)) & 0xffffU) |
           static_cast<u32>(combine(widen(a >> 16), widen(b >> 16))) << 16;
  });
  return true;
}

}  // namespace sim
