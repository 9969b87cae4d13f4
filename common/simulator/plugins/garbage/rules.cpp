// As a rule, one undefined bit in an operand makes the whole result undefined. The instructions
// here are the exceptions: right code uses them to mask, select and move the part that it wants.
#include "common/simulator/isa/instructions/compute.hpp"
#include "common/simulator/plugins/garbage/statement.hpp"

namespace sim::garbage {
namespace {

using Values = std::span<const Value>;

u64 low_bits(u64 count) { return count >= 64 ? UINT64_MAX : (u64{1} << count) - 1; }
u64 with_carries(u64 bits) { return bits | -bits; }

u64 sign_extended(u64 bits, u64 width) {
  return width > 0 && (bits >> (width - 1) & 1) != 0 ? bits | ~low_bits(width) : bits;
}

bool is_defined_zero(const Value& value) { return !value.undefined && value.bits == 0; }

// The bits in which the truth table of lop3 could give either result.
u64 logic(u64 table, Values values) {
  std::array<u64, 2> may_give{};
  for (int row = 0; row < 8; ++row) {
    u64 is_possible = UINT64_MAX;
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), 3); ++i)
      is_possible &=
          values[i].undefined.bits | ((row & 4 >> i) != 0 ? values[i].bits : ~values[i].bits);
    may_give[table >> row & 1] |= is_possible;
  }
  return may_give[0] & may_give[1];
}

u64 permuted(u64 bytes, u64 selectors) {
  u64 result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const u64 byte = bytes >> (selectors & 7) * 8 & 0xff;
    result |= ((selectors & 8) == 0 ? byte : (byte >> 7) * 0xff) << 8 * i;
  }
  return result;
}

u64 of_each_half(u64 bits) {
  return ((bits & 0xffff) != 0 ? 0xffff : 0) | (bits >> 16 != 0 ? 0xffff0000 : 0);
}

// Those that only move bits about, so that padding stays padding.
std::optional<u64> moved(const Statement& statement, Values values, std::size_t index) {
  const std::string_view name = statement.name;
  const u64 width = ptx::bits_of(statement.types.back());
  const bool is_signed = ptx::is_signed(statement.types.back());
  const auto bits = [&](std::size_t i) { return values[i].undefined.bits & low_bits(width); };
  const auto are_defined_from = [&](std::size_t first) {
    return std::ranges::none_of(values.subspan(first), [](Value v) { return bool(v.undefined); });
  };
  if (name == "mov") {
    u64 packed = 0;
    for (std::size_t i = 0; i < values.size(); ++i) packed |= bits(i) << i * width / values.size();
    return packed >> index * width / statement.targets.size();
  }
  if (name == "cvt" && std::ranges::none_of(statement.types, ptx::is_floating) &&
      !statement.has("sat"))
    return is_signed ? sign_extended(bits(0), width) : bits(0);
  if (name == "selp" && are_defined_from(2)) return bits(values[2].bits != 0 ? 0 : 1);
  if (name == "and") return logic(0xc0, values);
  if (name == "or") return logic(0xfc, values);
  if (name == "lop3" && values.size() == 4) return logic(values[3].bits, values);
  if (name == "shl" && are_defined_from(1))
    return values[1].bits < 64 ? bits(0) << values[1].bits : 0;
  if (name == "shr" && are_defined_from(1)) {
    const u64 shift = std::min(values[1].bits, width);
    if (!is_signed) return shift < 64 ? bits(0) >> shift : 0;
    return static_cast<s64>(sign_extended(bits(0), width)) >> std::min<u64>(shift, 63);
  }
  if (name == "shf" && are_defined_from(2)) {
    const u64 shift =
        statement.has("clamp") ? std::min<u64>(values[2].bits, 32) : values[2].bits % 32;
    return (bits(1) << 32 | bits(0)) >> (statement.has("l") ? 32 - shift : shift);
  }
  if (name == "prmt" && statement.modifiers.size() == 1 && are_defined_from(2))
    return permuted(bits(1) << 32 | bits(0), values[2].bits);
  if (name == "bfe" && are_defined_from(1)) {
    const u64 length = std::min<u64>(values[2].bits & 0xff, 64);
    const u64 field = bits(0) >> values[1].bits % 64 & low_bits(length);
    return is_signed ? sign_extended(field, length) : field;
  }
  if (name == "bfi" && are_defined_from(2)) {
    const u64 field = low_bits(values[3].bits & 0xff) << values[2].bits % 64;
    return (bits(0) << values[2].bits % 64 & field) | (bits(1) & ~field);
  }
  return std::nullopt;
}

u64 computed(const Statement& statement, Values values, u64 any) {
  const std::string_view name = statement.name;
  const Type type = statement.types[0];
  if (name == "xor" || name == "not") return any;
  if (type == Type::f16x2 || type == Type::bf16x2) {
    if (name == "cvt" && values.size() == 2)
      return (values[0].undefined ? 0xffff0000 : 0) | (values[1].undefined ? 0xffff : 0);
    if (name != "cvt" && name != "setp") return of_each_half(any);
  }
  if (ptx::is_floating(statement.types.back())) return UINT64_MAX;
  if (name == "add" || name == "sub" || name == "neg") return with_carries(any);
  if (name == "mul" || name == "mad") {
    const u64 addend = name == "mad" ? values[2].undefined.bits : 0;
    if (is_defined_zero(values[0]) || is_defined_zero(values[1])) return with_carries(addend);
    if (!statement.has("hi")) return with_carries(any);
  }
  const bool is_equality = statement.has("eq") || statement.has("ne");
  if (name == "setp" && is_equality && values.size() == 2 &&
      ((values[0].bits ^ values[1].bits) & ~any & low_bits(ptx::bits_of(type))) != 0)
    return 0;
  return UINT64_MAX;
}

}  // namespace

Undefined Statement::result_of(Values values, std::size_t index) const {
  Undefined any;
  for (const Value& value : values) any = any | value.undefined;
  if (!any) return {};
  if (types.empty()) return {UINT64_MAX, any.origin, true};
  if (const auto bits = moved(*this, values, index)) {
    // A selection may have thrown away the garbage that came first.
    if (name == "selp") any = values[values[2].bits != 0 ? 0 : 1].undefined;
    return any.with(*bits);
  }
  return {computed(*this, values, any.bits), any.origin, true};
}

}  // namespace sim::garbage
