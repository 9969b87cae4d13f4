// Sets of a warp's lanes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

// For a function whose loops go over all lanes. The processor's own form is chosen at run time.
#if defined(__x86_64__)
#define SIM_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define SIM_VECTORISED
#endif

namespace sim {

inline constexpr int warp_size = 32;
inline constexpr int max_block_size = 1024;

using Lanes = std::uint32_t;  // bit n is lane n
inline constexpr Lanes all_lanes = 0xffffffff;

template <typename T>
using PerLane = std::array<T, warp_size>;

// A loop that looks its lane's bit up, and does not shift, turns into vector instructions.
inline constexpr PerLane<Lanes> lane_bit = [] {
  PerLane<Lanes> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = Lanes{1} << lane;
  return bits;
}();

inline bool has(Lanes lanes, int lane) { return (lanes >> lane & 1) != 0; }
inline int first_of(Lanes lanes) { return std::countr_zero(lanes); }
inline int last_of(Lanes lanes) { return warp_size - 1 - std::countl_zero(lanes); }

// for (const int lane : EachLane{lanes})
struct EachLane {
  Lanes left;

  EachLane begin() const { return *this; }
  static EachLane end() { return {0}; }
  int operator*() const { return first_of(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const EachLane&) const = default;
};

}  // namespace sim
