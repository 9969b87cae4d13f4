// A warp's registers. Each is a row with a cell for every lane, so that a loop over the lanes turns
// into vector instructions. A predicate is a set of lanes.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "common/simulator/include/lanes.hpp"

namespace sim {

// Lanes in different functions use the same rows, which works only if the rows are of one size.
enum class Bank : std::uint8_t { narrow, wide, predicates, constants };
inline constexpr std::size_t register_banks = 3;
inline constexpr std::array<std::uint32_t, register_banks> row_bytes{128, 256, 4};
using BankSizes = std::array<std::uint32_t, register_banks>;

template <typename T>
inline constexpr Bank bank_for = std::is_same_v<T, bool> ? Bank::predicates
                                 : sizeof(T) == 8        ? Bank::wide
                                                         : Bank::narrow;

struct Row {
  Bank bank = Bank::constants;
  std::uint32_t offset = 0;  // in bytes
};

template <typename T>
struct Register : Row {};

template <typename T>
using Cell = std::conditional_t<sizeof(T) >= 4, T, std::uint32_t>;

template <typename T>
struct Values {
  const Cell<T>* cells;
  T operator[](int lane) const { return static_cast<T>(cells[lane]); }
};

template <>
struct Values<bool> {
  Lanes lanes;
  bool operator[](int lane) const { return (lanes & lane_bit[lane]) != 0; }
};

// Copies the cells of `lanes` from one row to another.
template <typename T>
void blend(T* __restrict to, const T* __restrict from, Lanes lanes) {
  if (lanes == all_lanes) {
    // memcpy would store 16 bytes at a time, and the next instruction's wider loads would stall.
    using Wide [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = std::uint32_t;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < sizeof(PerLane<T>) / sizeof(Wide); ++i)
      reinterpret_cast<Wide*>(to)[i] = reinterpret_cast<const Wide*>(from)[i];
    return;
  }
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  for (int lane = 0; lane < warp_size; ++lane) {
    const Bits chosen = (lanes & lane_bit[lane]) != 0 ? ~Bits{0} : 0;
    to[lane] = std::bit_cast<T>((std::bit_cast<Bits>(from[lane]) & chosen) |
                                (std::bit_cast<Bits>(to[lane]) & ~chosen));
  }
}

// The registers of one call of a function.
struct Registers {
  std::array<std::byte*, register_banks + 1> banks = {};

  template <typename T>
  T* at(Row row) const {
    return reinterpret_cast<T*>(banks[static_cast<std::size_t>(row.bank)] + row.offset);
  }

  template <typename T>
  Values<T> operator[](Register<T> source) const {
    if constexpr (std::is_same_v<T, bool>) {
      return {*at<Lanes>(source)};
    } else {
      return {at<Cell<T>>(source)};
    }
  }

  void set_lanes(Register<bool> target, Lanes lanes, Lanes values) const {
    Lanes& row = *at<Lanes>(target);
    row = (row & ~lanes) | (values & lanes);
  }

  // `value(lane)` is asked of every lane, idle or not, so it must be safe on any operands.
  template <typename T, typename Value>
  void set(Register<T> target, Lanes lanes, Value value) const {
    if constexpr (std::is_same_v<T, bool>) {
      Lanes values = 0;
      for (int lane = 0; lane < warp_size; ++lane) values |= lane_bit[lane] & -Lanes{value(lane)};
      set_lanes(target, lanes, values);
    } else {
      alignas(64) PerLane<Cell<T>> values;
      for (int lane = 0; lane < warp_size; ++lane) values[lane] = static_cast<T>(value(lane));
      blend(at<Cell<T>>(target), values.data(), lanes);
    }
  }

  // The same, asking only those in `lanes`.
  template <typename T, typename Value>
  void set_each(Register<T> target, Lanes lanes, Value value) const {
    PerLane<T> values{};
    for (const int lane : EachLane{lanes}) values[lane] = static_cast<T>(value(lane));
    set(target, lanes, [&](int lane) { return values[lane]; });
  }
};

}  // namespace sim
