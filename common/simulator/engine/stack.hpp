// The local memory of a warp's threads. As on a card, the lanes' words alternate, so that the same
// variable of every lane is one row.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "common/simulator/engine/code.hpp"

namespace sim {

class Stack {
 public:
  void grow_to(std::size_t bytes) {
    if (words_.size() * 4 < bytes * warp_size) words_.resize(bytes * warp_size / 4);
  }

  // The word of each lane that holds the byte at `offset`.
  std::uint32_t* row(std::size_t offset) { return &words_[offset / 4 * warp_size]; }
  std::byte& at(std::size_t offset, int lane) {
    return reinterpret_cast<std::byte*>(row(offset) + lane)[offset % 4];
  }

  void read(std::size_t offset, int lane, std::span<std::byte> to) {
    for (std::byte& byte : to) byte = at(offset++, lane);
  }
  void write(std::size_t offset, int lane, std::span<const std::byte> from) {
    for (const std::byte byte : from) at(offset++, lane) = byte;
  }

  // Both offsets are multiples of 4.
  void copy(std::size_t to, std::size_t from, std::size_t bytes, Lanes lanes) {
    for (std::size_t done = 0; done < bytes; done += 4)
      blend(row(to + done), row(from + done), lanes);
  }

  std::span<const std::uint32_t> words() const { return words_; }

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace sim
