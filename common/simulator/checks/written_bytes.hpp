// Which bytes of an allocation, or of a block's shared memory, hold values.
#pragma once

#include "common/simulator/checks/undefined.hpp"
#include "common/simulator/engine/memory/byte_set.hpp"
#include "common/simulator/engine/memory/memory.hpp"

namespace sim {

struct WrittenBytes {
  ByteSet defined;
  // Of the other bytes, those that garbage has been stored in. The rest were never written.
  UndefinedMemory stored = {};

  bool is_unwritten(std::size_t position) const {
    return !defined.has_any_of_piece(position, 1) && stored.at(position).bits == 0;
  }

  // Of the aligned piece that holds `position`. Its size is a power of two, below 64.
  bool is_piece_unwritten(std::size_t position, std::size_t bytes) const {
    if (defined.has_any_of_piece(position, bytes)) return false;
    for (std::size_t i = 0; i < bytes && !stored.is_empty(); ++i) {
      if (stored.at((position & -bytes) + i).bits != 0) return false;
    }
    return true;
  }

  // Leaves those bytes as they are that `bytes` has no garbage for.
  void spoil(std::size_t position, std::span<const UndefinedByte> bytes) {
    for (const UndefinedByte& byte : bytes) {
      if (byte.bits != 0) defined.erase(position, 1), stored.write(position, {&byte, 1});
      ++position;
    }
  }

  // Host code that was not compiled for the simulator, such as fread, writes pinned and managed
  // memory unseen. So a word of that counts as written once it no longer holds the poison.
  void notice_unseen_writes(const Region& region, std::size_t start, std::size_t bytes) {
    if (!region.is_on_host() || defined.has_all(start, bytes)) return;
    for (std::size_t word = start & -4; word < start + bytes; word += 4) {
      const std::size_t end = std::min(word + 4, region.capacity);
      for (std::size_t at = word; at < end; ++at) {
        if (region.bytes[at] != poison_byte(at) && is_unwritten(at))
          defined.insert(word, end - word);
      }
    }
  }
};

}  // namespace sim
