// Makes an instruction out of a function on one lane's values.
//
//   map(decoder, [](u32 a, u32 b) { return a + b; });
//
// takes the statement's operands as the types of the function's result and parameters.
#pragma once

#include <functional>
#include <tuple>

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

// PTX's names.
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using ptx::Type;

template <typename T>
inline constexpr int bits_in = sizeof(T) * 8;

// The function is called for idle lanes too, with whatever their registers hold.
template <typename Result, typename Function, typename... Sources>
void compute(Decoder& decoder, Register<Result> target, Function function,
             Register<Sources>... sources) {
  decoder.emit_vectorised([=](Warp& warp, Lanes lanes) {
    [&, own = function](auto... values) {
      warp.registers.set(target, lanes, [&](int lane) { return own(values[lane]...); });
    }(warp.registers[sources]...);
  });
}

// For a function that is slow, rare, or unsafe on any values.
template <typename Result, typename Function, typename... Sources>
void compute_each(Decoder& decoder, Register<Result> target, Function function,
                  Register<Sources>... sources) {
  decoder.emit([=](Warp& warp, Lanes lanes) {
    warp.registers.set_each(target, lanes,
                            [&](int lane) { return function(warp.registers[sources][lane]...); });
  });
}

// A step on the way, in a register that lasts until the end of the statement.
template <typename Function, typename... Sources>
auto value(Decoder& decoder, Function function, Register<Sources>... sources) {
  const auto result = decoder.temporary<std::invoke_result_t<Function, Sources...>>();
  compute(decoder, result, function, sources...);
  return result;
}

template <bool each, typename Function, typename Result, typename... Sources>
void map_as(Decoder& decoder, Function function, Result (Function::* /*call*/)(Sources...) const) {
  if (decoder.operand_count() != 1 + sizeof...(Sources)) decoder.refuse();
  auto next = [index = std::size_t{0}]() mutable { return ++index; };
  const std::tuple sources{decoder.source<Sources>(next())...};  // braces keep the order
  const auto emit = [&](auto... rows) {
    if constexpr (each) {
      compute_each(decoder, decoder.target<Result>(0), function, rows...);
    } else {
      compute(decoder, decoder.target<Result>(0), function, rows...);
    }
  };
  std::apply(emit, sources);
}

template <typename Function>
void map(Decoder& decoder, Function function) {
  map_as<false>(decoder, function, &Function::operator());
}

template <typename Function>
void map_each(Decoder& decoder, Function function) {
  map_as<true>(decoder, function, &Function::operator());
}

// Each of these calls `use` with a value of the C++ type that stands for `type`.

template <typename Use>
void with_unsigned(const Decoder& decoder, Type type, Use use) {
  const int bits = ptx::bits_of(type);
  if (bits == 16) return use(u16{});
  if (bits == 32) return use(u32{});
  if (bits == 64) return use(u64{});
  decoder.refuse();
}

template <typename Use>
void with_integer(const Decoder& decoder, Type type, Use use) {
  if (ptx::is_floating(type)) decoder.refuse();
  with_unsigned(decoder, type, [&]<typename T>(T) {
    ptx::is_signed(type) ? use(std::make_signed_t<T>{}) : use(T{});
  });
}

// Narrow values share the code of 32-bit ones, where their upper bits make no difference.
template <typename Use>
void with_cell(Type type, Use use) {
  ptx::bits_of(type) > 32 ? use(u64{}) : use(u32{});
}

template <typename Use>
void with_float(const Decoder& decoder, Type type, Use use) {
  if (type == Type::f32) return use(float{});
  if (type == Type::f64) return use(double{});
  decoder.refuse();
}

}  // namespace sim
