#include "common/simulator/isa/instructions/updates.hpp"

#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

UpdateFunction float_addition(Type type, bool flushes) {
  if (type == Type::f64) {
    return [](u64 old, u64 b, u64, bool is_shared) {
      // Global memory passes a NaN on unchanged, even a signalling one.
      for (const u64 term : {b, old}) {
        if (!is_shared && std::isnan(std::bit_cast<double>(term))) return term;
      }
      return std::bit_cast<u64>(std::bit_cast<double>(old) + std::bit_cast<double>(b));
    };
  }
  if (type == Type::f32) {
    return [flushes](u32 old, u32 b, u64, bool is_shared) {
      const auto flush = [=](float a) { return flushes && !is_shared ? flushed(a) : a; };
      return std::bit_cast<u32>(
          canonical(flush(flush(std::bit_cast<float>(old)) + flush(std::bit_cast<float>(b)))));
    };
  }
  return {};
}

// On a pair. A single value is its lower half.
UpdateFunction on_sixteen_bits(std::string_view name, SmallFloat format) {
  if (name != "add" && name != "min" && name != "max") return {};
  return [format, adds = name == "add", is_least = name == "min"](u32 old, u32 b, u64, bool) {
    const auto update = [&](int shift) {
      const double x = format.widen(old >> shift);
      const double y = format.widen(b >> shift);
      return format.narrow(adds ? sum_for_narrowing(x, y) : choose(x, y, is_least, false, false))
             << shift;
    };
    return update(0) | update(16);
  };
}

}  // namespace

UpdateFunction update_function(std::string_view name, Type type, bool flushes) {
  if (is_half(type) || is_bfloat(type))
    return on_sixteen_bits(name, is_half(type) ? half_format : bfloat_format);
  if (ptx::is_floating(type))
    return name == "add" ? float_addition(type, flushes) : UpdateFunction();
  // With its sign bit turned over, a signed value compares as an unsigned one.
  const u64 sign = ptx::is_signed(type) ? u64{1} << (ptx::bits_of(type) - 1) : 0;
  if (name == "min")
    return [=](u64 old, u64 b, u64, bool) { return std::min(old ^ sign, b ^ sign) ^ sign; };
  if (name == "max")
    return [=](u64 old, u64 b, u64, bool) { return std::max(old ^ sign, b ^ sign) ^ sign; };
  if (name == "add") return [](u64 old, u64 b, u64, bool) { return old + b; };
  if (name == "and") return [](u64 old, u64 b, u64, bool) { return old & b; };
  if (name == "or") return [](u64 old, u64 b, u64, bool) { return old | b; };
  if (name == "xor") return [](u64 old, u64 b, u64, bool) { return old ^ b; };
  if (name == "inc") return [](u64 old, u64 b, u64, bool) { return old >= b ? 0 : old + 1; };
  if (name == "dec")
    return [](u64 old, u64 b, u64, bool) { return old == 0 || old > b ? b : old - 1; };
  if (name == "cas") return [](u64 old, u64 b, u64 c, bool) { return old == b ? c : old; };
  return [](u64, u64 b, u64, bool) { return b; };
}

}  // namespace sim
