#include "common/simulator/isa/instructions/fragments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

// A copy of a constant size needs no call.
void copy_cell(std::byte* to, const std::byte* from, std::size_t size) {
  size == 8 ? std::memcpy(to, from, 8) : std::memcpy(to, from, 4);
}

// Makes a register of one plane, or of two if they are halves.
SIM_VECTORISED void narrow_planes(Type type, const Plane* __restrict planes,
                                  u32* __restrict cells) {
  const PerLane<double>& first = planes[0].values;
  if (type == Type::f32) {
    for (int i = 0; i < warp_size; ++i)
      cells[i] = std::bit_cast<u32>(canonical(static_cast<float>(first[i])));
  } else if (type == Type::f16) {
    for (int i = 0; i < warp_size; ++i) {
      cells[i] = Half::narrow(float_for_narrowing(first[i])) |
                 Half::narrow(float_for_narrowing(planes[1].values[i])) << 16;
    }
  } else {
    for (int i = 0; i < warp_size; ++i) cells[i] = static_cast<s64>(first[i]);
  }
}

}  // namespace

SIM_VECTORISED void widen_cells(Type type, int bits, const u32* __restrict cells,
                                Plane* __restrict planes) {
  const auto fill = [&](int element, auto value_of) {
    for (int i = 0; i < warp_size; ++i) planes[element].values[i] = value_of(cells[i]);
  };
  if (type == Type::f16) {
    fill(0, [](u32 pair) { return Half::widen(pair); });
    fill(1, [](u32 pair) { return Half::widen(pair >> 16); });
  } else if (type == Type::f32 || type == Type::tf32) {
    fill(0, [kept = type == Type::f32 ? UINT32_MAX : 0xffffe000](u32 cell) {
      return std::bit_cast<float>(cell & kept);
    });
  } else if (type == Type::bf16) {
    fill(0, [](u32 pair) { return Bfloat::widen(pair); });
    fill(1, [](u32 pair) { return Bfloat::widen(pair >> 16); });
  } else if (ptx::is_floating(type)) {
    const SmallFloat format = type == Type::e4m3 ? SmallFloat{4, 3, false} : SmallFloat{5, 2};
    for (int i = 0; i < 4; ++i) fill(i, [=](u32 cell) { return format.widen(cell >> 8 * i); });
  } else {
    const u32 mask = UINT32_MAX >> (32 - bits);
    const u32 sign = ptx::is_signed(type) ? 1U << (bits - 1) : 0;
    for (int i = 0; i < 32 / bits; ++i)
      fill(i,
           [=](u32 cell) { return static_cast<s32>(((cell >> bits * i & mask) ^ sign) - sign); });
  }
}

MatrixShape::MatrixShape(Decoder& decoder) {
  const std::string_view text = decoder.accept_starting("m");
  for (m = 8; m <= 32; m *= 2) {
    for (n = 8; n <= 32; n *= 2) {
      for (k = 4; k <= 256; k *= 2) {
        if (text == fmt::format("m{}n{}k{}", m, n, k)) return;
      }
    }
  }
  decoder.refuse();
}

Fragment::Fragment(Decoder& decoder, std::size_t operand, Role role, Type type,
                   const MatrixShape& shape, Layout layout)
    : role_(role),
      type_(type),
      rows_(role == Role::b ? shape.n : shape.m),
      columns_(role == Role::accumulator ? shape.n : shape.k),
      bits_(ptx::bits_of(type)),
      run_(role == Role::accumulator ? 2 : std::max(32 / bits_, 1)),
      is_reordered_(layout == Layout::opaque || role == Role::b) {
  const bool is_target = operand == 0;
  for (const ptx::Operand& part : decoder.parts(operand)) {
    if (bits_ == 64) {
      registers_.push_back(is_target ? decoder.target<double>(part) : decoder.source<double>(part));
    } else if (is_target) {
      registers_.push_back(decoder.target<u32>(part));
    } else {
      registers_.push_back(type == Type::f32 ? Row{decoder.source<float>(part)}
                                             : Row{decoder.source<u32>(part)});
    }
  }
  const std::size_t bits_held = registers_.size() * std::max(bits_, 32);
  const std::size_t bits_needed = elements() * bits_;
  if (columns_ % (4 * run_) != 0 || bits_held < bits_needed || bits_held > 8 * sizeof(Packed) ||
      elements() > static_cast<int>(std::tuple_size_v<Planes>))
    decoder.refuse();

  const int rotation = layout == Layout::opaque ? 5 * (1 + static_cast<int>(role)) : 0;
  places_.resize(elements());
  for (int lane = 0; lane < warp_size; ++lane) {
    const int seat = (lane + rotation) % warp_size;
    const int row = seat / 4;
    lanes_[role == Role::b ? seat % 4 * 8 + row % 2 * 4 + row / 2 : seat] = lane;
    for (int element = 0; element < elements(); ++element)
      places_[element][lane] = place_of_seat(seat, element);
  }
}

Fragment::Place Fragment::place_of_seat(int seat, int element) const {
  const int tile = element / run_;
  const int down = rows_ / 8;
  const int across = columns_ / (4 * run_);
  const Place corner =
      role_ == Role::b ? Place{tile / across, tile % across} : Place{tile % down, tile / down};
  return {corner.row * 8 + seat / 4, (corner.column * 4 + seat % 4) * run_ + element % run_};
}

PerLane<Fragment::Packed> Fragment::read(const Warp& warp) const {
  const std::size_t size = bits_ == 64 ? 8 : 4;
  PerLane<Packed> values{};
  for (std::size_t i = 0; i < registers_.size(); ++i) {
    const std::byte* cells = warp.registers.at<std::byte>(registers_[i]);
    for (int lane = 0; lane < warp_size; ++lane)
      copy_cell(&values[lane][i * size], cells + lane * size, size);
  }
  return values;
}

void Fragment::write(Warp& warp, Lanes lanes, const PerLane<Packed>& values) const {
  const std::size_t size = bits_ == 64 ? 8 : 4;
  const std::size_t distinct_bytes = elements() * bits_ / 8;
  for (std::size_t i = 0; i < registers_.size(); ++i) {
    std::byte* cells = warp.registers.at<std::byte>(registers_[i]);
    const std::size_t offset = i * size % distinct_bytes;
    for (const int lane : EachLane{lanes})
      copy_cell(cells + lane * size, &values[lane][offset], size);
  }
}

template <typename Cell>
const Cell* Fragment::in_order_of_plane(const Warp& warp, Row row, PerLane<Cell>& room) const {
  const Cell* cells = warp.registers.at<Cell>(row);
  if (!is_reordered_) return cells;
#pragma GCC unroll 8
  for (int i = 0; i < warp_size; ++i) room[i] = cells[lanes_[i]];
  return room.data();
}

template <typename Cell>
void Fragment::set_from_order_of_plane(Warp& warp, Lanes lanes, Row row,
                                       const PerLane<Cell>& cells) const {
  PerLane<Cell> by_lane;
  for (int i = 0; is_reordered_ && i < warp_size; ++i) by_lane[lanes_[i]] = cells[i];
  blend(warp.registers.at<Cell>(row), is_reordered_ ? by_lane.data() : cells.data(), lanes);
}

void Fragment::gather(const Warp& warp, Planes& planes) const {
  const int in_register = std::max(32 / bits_, 1);
  const Row* row = registers_.data();
  for (int element = 0; element < elements(); element += in_register, ++row) {
    if (bits_ == 64) {
      PerLane<double> room;
      std::copy_n(in_order_of_plane(warp, *row, room), warp_size, planes[element].values.data());
    } else {
      PerLane<u32> room;
      widen_cells(type_, bits_, in_order_of_plane(warp, *row, room), &planes[element]);
    }
  }
}

void Fragment::scatter(Warp& warp, Lanes lanes, const Planes& planes) const {
  const Row* row = registers_.data();
  for (int element = 0; element < elements(); element += bits_ == 16 ? 2 : 1, ++row) {
    if (bits_ == 64) {
      set_from_order_of_plane(warp, lanes, *row, planes[element].values);
    } else {
      alignas(64) PerLane<u32> cells;
      narrow_planes(type_, &planes[element], cells.data());
      set_from_order_of_plane(warp, lanes, *row, cells);
    }
  }
}

}  // namespace sim
