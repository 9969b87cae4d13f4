// Which bits of a value are garbage, and where that garbage came from.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>

namespace sim {

// Of a register, or of up to 8 bytes.
struct Undefined {
  std::uint64_t bits = 0;
  std::uint32_t origin = 0;  // see GarbageOrigins
  bool is_computed = false;  // and so it is no padding that was merely copied

  explicit operator bool() const { return bits != 0; }
  Undefined with(std::uint64_t other_bits) const { return {other_bits, origin, is_computed}; }
  Undefined operator|(const Undefined& other) const {
    return (*this ? *this : other).with(bits | other.bits);
  }
};

struct UndefinedByte {
  std::uint32_t bits : 8 = 0;
  std::uint32_t is_computed : 1 = 0;
  std::uint32_t origin : 23 = 0;
};

inline Undefined joined(std::span<const UndefinedByte> bytes) {
  Undefined value;
  for (int shift = 0; const UndefinedByte byte : bytes) {
    value =
        value | Undefined{std::uint64_t{byte.bits} << shift, byte.origin, byte.is_computed != 0};
    shift += 8;
  }
  return value;
}

inline void split(Undefined value, std::span<UndefinedByte> bytes) {
  for (UndefinedByte& byte : bytes) {
    byte = {static_cast<std::uint8_t>(value.bits), value.is_computed, value.origin};
    value.bits >>= 8;
  }
}

// The garbage in some memory. Only the parts that have held any take up room.
class UndefinedMemory {
 public:
  bool is_empty() const { return pages_.empty(); }
  void clear() {
    if (!pages_.empty()) pages_ = {};
  }

  UndefinedByte at(std::size_t position) const {
    const auto page = pages_.find(position / page_bytes);
    return page == pages_.end() ? UndefinedByte() : page->second[position % page_bytes];
  }

  void read(std::size_t position, std::span<UndefinedByte> bytes) const {
    for (UndefinedByte& byte : bytes) byte = at(position++);
  }

  void write(std::size_t position, std::span<const UndefinedByte> bytes) {
    for (const UndefinedByte byte : bytes) {
      if (byte.bits != 0 || pages_.contains(position / page_bytes))
        pages_[position / page_bytes][position % page_bytes] = byte;
      ++position;
    }
  }

  void erase(std::size_t start, std::size_t bytes) {
    for (auto& [number, page] : pages_) {
      for (std::size_t i = 0; i < page_bytes; ++i) {
        if (number * page_bytes + i - start < bytes) page[i] = {};
      }
    }
  }

 private:
  static constexpr std::size_t page_bytes = 64;

  std::unordered_map<std::size_t, std::array<UndefinedByte, page_bytes>> pages_;
};

}  // namespace sim
