// What the simulator keeps in a CUtensorMap, and the swizzles of shared memory.
#pragma once

#include <array>

#include "common/simulator/include/region.hpp"

namespace sim {

struct TensorMap {
  static constexpr std::uint32_t signature_of_valid = 0x70614d54;
  static constexpr std::size_t most_dimensions = 5;
  static constexpr std::uint32_t longest_box = 256;

  Address start = 0;
  std::uint64_t spare = 0;  // CUTLASS clears a bit here, to work round a fault of some drivers
  std::uint32_t signature = signature_of_valid;
  std::uint8_t type = 0;  // a CUtensorMapDataType
  std::uint8_t element_bytes = 0;
  std::uint8_t rank = 0;
  std::uint8_t swizzle = 0;  // as in swizzled()
  // The innermost dimension comes first.
  std::array<std::uint64_t, most_dimensions> sizes = {};
  std::array<std::uint64_t, most_dimensions> strides = {};  // in bytes
  std::array<std::uint16_t, most_dimensions> box = {};      // the elements that a copy takes
  std::array<std::uint8_t, most_dimensions> steps = {};     // between those
  bool fills_with_nan = false;
  std::uint64_t unused = 0;

  bool has_valid_box() const {
    for (std::size_t side = 0; side < rank; ++side) {
      if (box[side] == 0 || box[side] > longest_box || steps[side] == 0) return false;
    }
    return true;
  }
};
static_assert(sizeof(TensorMap) == 128);

// Bulk copies and wgmma move shared memory in packs of this many bytes.
inline constexpr std::uint32_t bulk_pack_bytes = 16;

// A swizzle XORs the number of a pack in its row with the number of its 128-byte line. The pattern
// repeats after 8 rows. Rows of one pack have no swizzle.
constexpr Address swizzled(Address address, unsigned bytes_in_row) {
  return address ^ (address >> 3 & (bytes_in_row - bulk_pack_bytes));
}

}  // namespace sim
