// Operands and results as bits. If QUESTIONS_DUMP names a folder, those that the answers show only
// as checksums are written there in full, so that a card's can be compared with the simulator's.
#pragma once

#include <cstdint>
#include <random>

#include "tests/runtime/questions/setup.hpp"

namespace questions {

using Bytes = std::vector<std::uint8_t>;
using Elements = std::vector<std::uint64_t>;  // the bits of one number in each
using Random = std::mt19937_64;

struct Format {
  const char* name;
  int bytes;
  int fraction_bits = 0;  // none in an integer

  bool is_integer() const { return fraction_bits == 0; }
  std::uint64_t sign() const { return std::uint64_t{1} << (8 * bytes - 1); }
  int bias() const { return (1 << (8 * bytes - 2 - fraction_bits)) - 1; }

  // The format must be able to hold `value` exactly.
  std::uint64_t encode(double value) const;
  // A finite number, whose exponent is from `least` to `most` as far as the format allows.
  std::uint64_t random(Random& source, int least, int most) const;
  // Sixteen values: zeros, subnormals, ones, the largest, infinities and NaNs.
  Elements edges() const;
};

// The format that PTX calls `name`.
Format format_of(const std::string& name);

Bytes packed(const Elements& elements, int width);
Elements unpacked(const Bytes& data, int width);
Bytes random_bytes(size_t count, unsigned seed);

// What a reduction finds in memory and what it brings: each pair of edges, then 256 random pairs.
std::pair<Bytes, Bytes> pairs_of(const Format& format);

// Waits for the device.
Bytes download(const std::uint8_t* buffer, size_t count);

void dump(const std::string& name, const Bytes& data);
std::uint64_t checksum(const std::string& name, const Bytes& data);
void answer_checksum(const std::string& name, const Bytes& data);
void answer_bits(const std::string& name, const Elements& elements);

}  // namespace questions
