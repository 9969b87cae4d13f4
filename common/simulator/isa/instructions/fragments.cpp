#include "common/simulator/isa/instructions/fragments.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sim {
namespace {

template <typename T>
T element_of(const Fragment::Packed& packed, int element) {
  T value;
  std::memcpy(&value, &packed[element * sizeof value], sizeof value);
  return value;
}

// A copy of a constant size needs no call.
void copy_cell(std::byte* to, const std::byte* from, std::size_t size) {
  size == 8 ? std::memcpy(to, from, 8) : std::memcpy(to, from, 4);
}

// The value of each half, by its bits.
const std::vector<float>& all_halves() {
  static const auto& values = *[] {
    auto* table = new std::vector<float>;
    for (u32 bits = 0; bits <= UINT16_MAX; ++bits)
      table->push_back(static_cast<float>(half_format.widen(bits)));
    return table;
  }();
  return values;
}

}  // namespace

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
      run_(role == Role::accumulator ? 2 : std::max(32 / bits_, 1)) {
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
  if (columns_ % (4 * run_) != 0 || bits_held < bits_needed || bits_held > 8 * sizeof(Packed))
    decoder.refuse();

  const int rotation = layout == Layout::opaque ? 5 * (1 + static_cast<int>(role)) : 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int element = 0; element < elements(); ++element) {
      const auto [row, column] =
          places_.emplace_back(place_of_seat((lane + rotation) % warp_size, element));
      indices_.push_back(role == Role::b ? column * rows_ + row : row * columns_ + column);
    }
  }
}

// A seat is a lane of the fixed layout.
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

std::vector<double> Fragment::gather(const Warp& warp) const {
  const PerLane<Packed> values = read(warp);
  std::vector<double> matrix(rows_ * columns_);
  const auto gather_by = [&](auto value_of) {
    const int count = elements();
    const int* index = indices_.data();
    for (const Packed& packed : values) {
      for (int element = 0; element < count; ++element)
        matrix[*index++] = value_of(packed, element);
    }
  };
  // The two usual types have quick ways.
  if (type_ == Type::f32) {
    gather_by(element_of<float>);
  } else if (type_ == Type::f16) {
    gather_by([&halves = all_halves()](const Packed& packed, int element) {
      return halves[element_of<u16>(packed, element)];
    });
  } else {
    gather_by([&](const Packed& packed, int element) {
      const int bit = element * bits_;
      return decode(element_of<u64>(packed, bit / 64) >> bit % 64);
    });
  }
  return matrix;
}

void Fragment::scatter(Warp& warp, Lanes lanes, const std::vector<double>& matrix) const {
  PerLane<Packed> values{};
  const auto scatter_as = [&]<typename Word>(Word) {
    const int count = elements();
    const int* index = indices_.data();
    for (Packed& packed : values) {
      for (int element = 0; element < count; ++element) {
        const auto encoded = static_cast<Word>(encode(matrix[*index++]));
        std::memcpy(&packed[element * sizeof encoded], &encoded, sizeof encoded);
      }
    }
  };
  bits_ == 64 ? scatter_as(u64{}) : bits_ == 32 ? scatter_as(u32{}) : scatter_as(u16{});
  write(warp, lanes, values);
}

double Fragment::decode(u64 encoded) const {
  constexpr u32 tf32_bits = 0xffffe000;
  switch (type_) {
    case Type::f64:
      return std::bit_cast<double>(encoded);
    case Type::tf32:
      return std::bit_cast<float>(static_cast<u32>(encoded) & tf32_bits);
    case Type::bf16:
      return bfloat_format.widen(encoded);
    case Type::e4m3:
      return SmallFloat{4, 3, false}.widen(encoded);
    case Type::e5m2:
      return SmallFloat{5, 2}.widen(encoded);
    default:
      break;
  }
  const u64 at_top = encoded << (64 - bits_);
  return ptx::is_signed(type_) ? static_cast<double>(static_cast<s64>(at_top) >> (64 - bits_))
                               : static_cast<double>(at_top >> (64 - bits_));
}

u64 Fragment::encode(double value) const {
  if (type_ == Type::f64) return std::bit_cast<u64>(value);
  if (type_ == Type::f32) return std::bit_cast<u32>(canonical(static_cast<float>(value)));
  return type_ == Type::f16 ? half_format.narrow(value) : static_cast<u64>(static_cast<s64>(value));
}

}  // namespace sim
