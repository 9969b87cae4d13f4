// Every other thread gets values from the edges of the type, in all pairs. The rest get random
// ones.
#include <bit>
#include <map>
#include <random>

#include "tests/instructions/cases.hpp"

namespace instructions {
namespace {

using u64 = std::uint64_t;

struct Format {
  int exponent_bits;
  int mantissa_bits;

  int bits() const { return 1 + exponent_bits + mantissa_bits; }
  u64 bias() const { return (u64{1} << (exponent_bits - 1)) - 1; }
  u64 sign() const { return u64{1} << (bits() - 1); }
  u64 power(int exponent) const {
    return std::min<u64>(bias() + exponent, 2 * bias()) << mantissa_bits;
  }
  u64 unit() const { return u64{1} << mantissa_bits; }
};

// Of one element; null for an integer.
const Format* format_of(const std::string& type) {
  static const std::map<std::string, Format> formats{
      {"e4m3", {4, 3}},  {"e5m2", {5, 2}}, {"f16", {5, 10}}, {"bf16", {8, 7}},
      {"tf32", {8, 23}}, {"f32", {8, 23}}, {"f64", {11, 52}}};
  const auto found = formats.find(type.substr(0, type.find('x')));
  return found == formats.end() ? nullptr : &found->second;
}

std::vector<u64> edges_of(const Format& format) {
  const u64 infinity = (2 * format.bias() + 1) << format.mantissa_bits;
  const u64 one = format.power(0);
  std::vector<u64> edges{infinity | format.unit() / 2,
                         one + 1,
                         format.power(1) + format.unit() / 4,
                         format.power(31),
                         format.power(63),
                         format.power(16) - 1};
  for (const u64 magnitude : {u64{0}, u64{1}, format.unit(), format.power(-1), one,
                              one + format.unit() / 2, infinity - 1, infinity}) {
    edges.insert(edges.end(), {magnitude, magnitude | format.sign()});
  }
  return edges;
}

std::vector<u64> integer_edges(int bits) {
  const u64 top = u64{1} << (bits - 1);
  std::vector<u64> edges;
  for (const u64 value :
       std::initializer_list<u64>{0, 1, 2, 7, 127, 128, 255, 65519, (1 << 24) + 1, top - 1, top}) {
    edges.insert(edges.end(), {value, ~value});
  }
  return edges;
}

class Source {  // NOLINT(bugprone-random-generator-seed): the recorded answers depend on it
 public:
  // With `edge` null, the value is random.
  u64 scalar(const std::string& type, const std::size_t* edge) {
    const Format* format = format_of(type);
    const std::vector<u64> edges =
        format != nullptr ? edges_of(*format) : integer_edges(bits_of(type));
    const u64 value = edge != nullptr     ? edges[*edge % edges.size()]
                      : format != nullptr ? random_float(*format)
                                          : random_integer();
    return format != nullptr && type.ends_with("x2")
               ? value | random_float(*format) << format->bits()
               : value;
  }

  // Whole numbers up to 3, so that sums are exact in any order.
  u64 small_elements(const std::string& type) {
    const Format* format = format_of(type);
    if (format == nullptr) return type == "s32" ? random_() & 0x00ffffff00ffffff : random_();
    u64 packed = 0;
    for (int at = 0; at < 64; at += format->bits()) {
      const std::array<u64, 4> magnitudes{0, format->power(0), format->power(1),
                                          format->power(1) + format->unit() / 2};
      const u64 magnitude = magnitudes[random_() % 4];
      packed |= (magnitude | (magnitude != 0 && random_() % 2 == 0 ? format->sign() : 0)) << at;
    }
    return packed;
  }

  u64 count() { return random_() % 8 == 0 ? random_() % 1024 : random_() % 70; }
  u64 bits() { return random_(); }

 private:
  u64 random_integer() {
    const u64 value = random_();
    return random_() % 2 == 0
               ? value
               : static_cast<u64>(static_cast<std::int64_t>(value) >> random_() % 64);
  }

  // Most are near 1, where sums cancel and conversions do not overflow.
  u64 random_float(const Format& format) {
    const u64 any = random_() & (2 * format.sign() - 1);
    if (random_() % 4 == 0) return any;
    return (any & (format.sign() | (format.unit() - 1))) |
           format.power(static_cast<int>(random_() % 12) - 4);
  }

  std::mt19937_64 random_;
};

}  // namespace

int bits_of(const std::string& type) {
  const Format* format = format_of(type);
  return format == nullptr ? std::stoi(type.substr(1))
                           : format->bits() * (type.ends_with("x2") ? 2 : 1);
}

Operands operands_of(const Case& instruction) {
  constexpr std::size_t edge_count = 22;
  Source source;
  Operands operands;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    const std::array<std::size_t, 3> edges{thread / 2, thread / 2 / edge_count, source.bits()};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      std::array<u64, words_per_thread / 2> values{};
      for (u64& value : values) {
        value = instruction.is_matrix()
                    ? source.small_elements(i == 2 ? instruction.result_type : instruction.type)
                    : source.bits();
      }
      if (!instruction.is_matrix()) {
        values[0] = source.scalar(instruction.type, thread % 2 == 0 ? &edges[i] : nullptr);
        values[1] = source.count() | values[1] << 32;
      }
      for (const u64 value : values)
        operands[i].insert(operands[i].end(), {std::uint32_t(value), std::uint32_t(value >> 32)});
    }
  }
  return operands;
}

}  // namespace instructions
