#include "common/simulator/instructions/fragments.hpp"

#include <algorithm>
#include <regex>

namespace sim {

MatrixShape::MatrixShape(Decoder& decoder) {
  static const auto& pattern = *new std::regex(R"(m(8|16|32)n(8|16|32)k(4|8|16|32|64|128|256))");
  const std::string text(decoder.accept_starting("m"));
  std::smatch sides;
  if (!std::regex_match(text, sides, pattern)) decoder.refuse();
  m = std::stoi(sides[1]);
  n = std::stoi(sides[2]);
  k = std::stoi(sides[3]);
}

Fragment::Fragment(Decoder& decoder, std::size_t operand, Role role, Type type,
                   const MatrixShape& shape)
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
}

Fragment::Place Fragment::place(int lane, int element) const {
  const int tile = element / run_;
  const int down = rows_ / 8;
  const int across = columns_ / (4 * run_);
  const Place corner =
      role_ == Role::b ? Place{tile / across, tile % across} : Place{tile % down, tile / down};
  return {corner.row * 8 + lane / 4, (corner.column * 4 + lane % 4) * run_ + element % run_};
}

PerLane<Fragment::Packed> Fragment::read(const Warp& warp) const {
  const std::size_t size = bits_ == 64 ? 8 : 4;
  PerLane<Packed> values{};
  for (std::size_t i = 0; i < registers_.size(); ++i) {
    const std::byte* cells = warp.registers.at<std::byte>(registers_[i]);
    for (int lane = 0; lane < warp_size; ++lane)
      std::memcpy(&values[lane][i * size], cells + lane * size, size);
  }
  return values;
}

void Fragment::write(Warp& warp, Lanes lanes, const PerLane<Packed>& values) const {
  const std::size_t size = bits_ == 64 ? 8 : 4;
  const std::size_t distinct_bytes = elements() * bits_ / 8;
  for (std::size_t i = 0; i < registers_.size(); ++i) {
    std::byte* cells = warp.registers.at<std::byte>(registers_[i]);
    for (const int lane : EachLane{lanes}) {
      std::memcpy(cells + lane * size, &values[lane][i * size % distinct_bytes], size);
    }
  }
}

std::vector<double> Fragment::gather(const Warp& warp) const {
  const PerLane<Packed> values = read(warp);
  std::vector<double> matrix(rows_ * columns_);
  for (int element = 0; element < elements(); ++element) {
    const auto [row, column] = place(0, element);
    const int bit = element * bits_;
    for (int lane = 0; lane < warp_size; ++lane) {
      u64 word = 0;
      std::memcpy(&word, &values[lane][bit / 64 * 8], sizeof word);
      matrix[(row + lane / 4) * columns_ + column + lane % 4 * run_] = decode(word >> bit % 64);
    }
  }
  return matrix;
}

void Fragment::scatter(Warp& warp, Lanes lanes, const std::vector<double>& matrix) const {
  PerLane<Packed> values{};
  for (int element = 0; element < elements(); ++element) {
    const auto [row, column] = place(0, element);
    for (int lane = 0; lane < warp_size; ++lane) {
      const u64 encoded = encode(matrix[(row + lane / 4) * columns_ + column + lane % 4 * run_]);
      std::memcpy(&values[lane][element * bits_ / 8], &encoded, bits_ / 8);
    }
  }
  write(warp, lanes, values);
}

double Fragment::decode(u64 encoded) const {
  constexpr u32 tf32_bits = 0xffffe000;
  switch (type_) {
    case Type::f64:
      return std::bit_cast<double>(encoded);
    case Type::f32:
      return std::bit_cast<float>(static_cast<u32>(encoded));
    case Type::tf32:
      return std::bit_cast<float>(static_cast<u32>(encoded) & tf32_bits);
    case Type::f16:
      return half_format.widen(encoded);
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
