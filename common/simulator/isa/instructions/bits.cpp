// Logic, shifts and bit fields.
#include <algorithm>
#include <utility>

#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

template <typename Operation>
void logic(Decoder& decoder) {
  const Type type = decoder.type();
  if (type != Type::pred) {
    return with_cell(
        type, [&]<typename T>(T) { map(decoder, [](T a, T b) { return Operation()(a, b); }); });
  }
  decoder.emit([a = decoder.source<bool>(1), b = decoder.source<bool>(2),
                target = decoder.target<bool>(0)](Warp& warp, Lanes lanes) {
    const Registers& registers = warp.registers;
    registers.set_lanes(target, lanes, Operation()(registers[a].lanes, registers[b].lanes));
  });
}

void complement(Decoder& decoder) {
  const Type type = decoder.type();
  if (type != Type::pred)
    return with_cell(type, [&]<typename T>(T) { map(decoder, [](T a) { return ~a; }); });
  decoder.emit(
      [a = decoder.source<bool>(1), target = decoder.target<bool>(0)](Warp& warp, Lanes lanes) {
        warp.registers.set_lanes(target, lanes, ~warp.registers[a].lanes);
      });
}

void is_zero(Decoder& decoder) {
  with_unsigned(decoder, decoder.type(),
                [&]<typename T>(T) { map_each(decoder, [](T a) -> T { return a == 0; }); });
}

void lookup_logic(Decoder& decoder) {
  decoder.type();
  map(decoder, [table = static_cast<u32>(decoder.literal(4))](u32 a, u32 b, u32 c, u32) {
    const auto mix = [](u32 choice, u32 yes, u32 no) { return no ^ ((yes ^ no) & choice); };
    const auto by_c = [&](int row) {
      return mix(c, -(table >> (row + 1) & 1), -(table >> row & 1));
    };
    return mix(a, mix(b, by_c(6), by_c(4)), mix(b, by_c(2), by_c(0)));
  });
}

// Most shifts are by a constant, which needs no test for a count that is too large.
template <typename T>
std::optional<u32> small_count(const Decoder& decoder, std::size_t index = 2) {
  const ptx::Operand& count = decoder.operand(index);
  if (count.kind != ptx::Operand::Kind::integer || count.value >= bits_in<T>) return std::nullopt;
  return count.value;
}

void shift_left(Decoder& decoder) {
  with_cell(decoder.type(), [&]<typename T>(T) {
    if (const auto count = small_count<T>(decoder))
      return map(decoder, [n = *count](T a, u32) { return a << n; });
    map(decoder, [](T a, u32 n) { return (a << n % bits_in<T>)&-T{n < bits_in<T>}; });
  });
}

void shift_right(Decoder& decoder) {
  with_integer(decoder, decoder.type(), [&]<typename T>(T) {
    if (const auto count = small_count<T>(decoder))
      return map(decoder, [n = *count](T a, u32) -> T { return a >> n; });
    map(decoder, [](T a, u32 n) -> T {
      const T shifted = a >> std::min<u32>(n, bits_in<T> - 1);
      return std::is_signed_v<T> || n < bits_in<T> ? shifted : 0;
    });
  });
}

void funnel_shift(Decoder& decoder) {
  const bool is_left = decoder.expect_any({"l", "r"}) == "l";
  const u32 mask = decoder.expect_any({"clamp", "wrap"}) == "wrap" ? 31 : UINT32_MAX;
  decoder.type();
  map(decoder, [=](u32 low, u32 high, u32 count) {
    const u32 n = std::min(count & mask, 32U);
    return static_cast<u32>((u64{high} << 32 | low) >> (is_left ? 32 - n : n));
  });
}

void count_ones(Decoder& decoder) {
  with_cell(decoder.type(),
            [&]<typename T>(T) { map(decoder, [](T a) { return std::popcount(a); }); });
}

void count_leading_zeros(Decoder& decoder) {
  with_cell(decoder.type(),
            [&]<typename T>(T) { map_each(decoder, [](T a) { return std::countl_zero(a); }); });
}

void find_top_bit(Decoder& decoder) {
  const bool as_shift = decoder.accept("shiftamt");
  const Type type = decoder.type();
  with_cell(type, [&]<typename T>(T) {
    map_each(decoder, [=](T a) {
      if (ptx::is_signed(type) && std::countl_zero(a) == 0) a = ~a;
      return a == 0 ? -1 : as_shift ? std::countl_zero(a) : bits_in<T> - 1 - std::countl_zero(a);
    });
  });
}

void find_nth_set_bit(Decoder& decoder) {
  decoder.type();
  map_each(decoder, [](u32 mask, u32 base, s32 offset) {
    s64 left = std::abs(s64{offset});
    for (u32 at = base; at < 32; at += offset > 0 ? 1 : -1) {
      if (has(mask, static_cast<int>(at)) && --left <= 0) return at;
      if (offset == 0) break;
    }
    return UINT32_MAX;
  });
}

void reverse(Decoder& decoder) {
  with_cell(decoder.type(), [&]<typename T>(T) {
    map_each(decoder, [](T a) {
      T reversed = 0;
      for (int i = 0; i < bits_in<T>; ++i) reversed = reversed << 1 | (a >> i & 1);
      return reversed;
    });
  });
}

template <typename T>
T low_ones(u32 count) {
  return count >= bits_in<T> ? ~T{0} : (T{1} << count) - 1;
}

void extract_field(Decoder& decoder) {
  const Type type = decoder.type();
  // Most fields are at a constant place inside a word.
  const u32 skipped = small_count<u32>(decoder, 2).value_or(32);
  const u32 bits = small_count<u32>(decoder, 3).value_or(0);
  if (ptx::bits_of(type) == 32 && bits != 0 && skipped + bits <= 32) {
    return map(decoder, [skipped, mask = low_ones<u32>(bits),
                         sign = u32{ptx::is_signed(type)} << (bits - 1)](u32 a, u32, u32) {
      return ((a >> skipped & mask) ^ sign) - sign;
    });
  }
  with_cell(type, [&]<typename T>(T) {
    map_each(decoder, [=](T a, u8 start, u8 length) {
      const u32 end = std::min(start + length, bits_in<T>);
      const T kept = start < end ? low_ones<T>(end - start) : 0;
      const bool is_negative = ptx::is_signed(type) && length != 0 && (a >> (end - 1) & 1) != 0;
      return (a >> start % bits_in<T> & kept) | (is_negative ? ~kept : 0);
    });
  });
}

void insert_field(Decoder& decoder) {
  with_cell(decoder.type(), [&]<typename T>(T) {
    map_each(decoder, [](T piece, T whole, u8 start, u8 length) {
      const T mask = low_ones<T>(start + length) & ~low_ones<T>(start);
      return (whole & ~mask) | (piece << start % bits_in<T> & mask);
    });
  });
}

void make_mask(Decoder& decoder) {
  const u32 kept = decoder.expect_any({"clamp", "wrap"}) == "wrap" ? 31 : UINT32_MAX;
  decoder.type();
  map_each(decoder, [=](u32 start, u32 length) {
    start = std::min(start & kept, 32U);
    return low_ones<u32>(start + std::min(length & kept, 32U)) & ~low_ones<u32>(start);
  });
}

void extend(Decoder& decoder) {
  const u32 kept = decoder.expect_any({"clamp", "wrap"}) == "wrap" ? 31 : UINT32_MAX;
  map_each(decoder, [kept, is_signed = ptx::is_signed(decoder.type())](u32 a, u32 bits) {
    const u32 mask = low_ones<u32>(bits & kept);
    return is_signed && (a & (mask ^ mask >> 1)) != 0 ? a | ~mask : a & mask;
  });
}

void permute_bytes(Decoder& decoder) {
  // A mode is a choice among four selectors.
  static const auto& modes = *new std::map<std::string_view, std::array<u32, 4>>{
      {"f4e", {0x3210, 0x4321, 0x5432, 0x6543}}, {"b4e", {0x5670, 0x6701, 0x7012, 0x0123}},
      {"rc8", {0x0000, 0x1111, 0x2222, 0x3333}}, {"ecl", {0x3210, 0x3211, 0x3222, 0x3333}},
      {"ecr", {0x0000, 0x1110, 0x2210, 0x3210}}, {"rc16", {0x1010, 0x3232, 0x1010, 0x3232}}};
  const std::string_view mode = decoder.accept_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  decoder.type();
  Register<u32> selector = decoder.source<u32>(3);
  if (!mode.empty()) {
    const Register<u32> choice = std::exchange(selector, decoder.temporary<u32>());
    compute_each(decoder, selector, [four = modes.at(mode)](u32 c) { return four[c % 4]; }, choice);
  }
  const auto permute = [](u32 a, u32 b, u32 nibbles) {
    const auto pick = [=](u32 nibble) {
      const u32 byte = ((nibble & 4) == 0 ? a : b) >> nibble % 4 * 8 & 0xff;
      return (nibble & 8) == 0 ? byte : -(byte >> 7) & 0xff;
    };
    return pick(nibbles) | pick(nibbles >> 4) << 8 | pick(nibbles >> 8) << 16 |
           pick(nibbles >> 12) << 24;
  };
  compute(decoder, decoder.target<u32>(0), permute, decoder.source<u32>(1), decoder.source<u32>(2),
          selector);
}

}  // namespace

Family bit_operations() {
  return {{"and", logic<std::bit_and<>>},
          {"or", logic<std::bit_or<>>},
          {"xor", logic<std::bit_xor<>>},
          {"not", complement},
          {"cnot", is_zero},
          {"lop3", lookup_logic},
          {"shl", shift_left},
          {"shr", shift_right},
          {"shf", funnel_shift},
          {"popc", count_ones},
          {"clz", count_leading_zeros},
          {"bfind", find_top_bit},
          {"fns", find_nth_set_bit},
          {"brev", reverse},
          {"bfe", extract_field},
          {"bfi", insert_field},
          {"bmsk", make_mask},
          {"szext", extend},
          {"prmt", permute_bytes}};
}

}  // namespace sim
