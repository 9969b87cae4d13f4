// A set of positions in memory, as a bit for each byte.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace sim {

class ByteSet {
 public:
  void reset(std::size_t positions) {
    words_.assign(positions / 64 + 1, 0);
    count_ = 0;
  }

  bool has_room() const { return !words_.empty(); }
  std::size_t count() const { return count_; }

  void insert(std::size_t start, std::size_t bytes) {
    for_each_word(start, bytes, [&](std::uint64_t& word, std::uint64_t mask) {
      if ((mask & ~word) != 0)
        count_ += (word & mask) == 0 ? length_of(mask) : std::popcount(mask & ~word);
      word |= mask;
    });
  }

  void erase(std::size_t start, std::size_t bytes) {
    for_each_word(start, bytes, [&](std::uint64_t& word, std::uint64_t mask) {
      if ((mask & word) != 0) count_ -= std::popcount(mask & word);
      word &= ~mask;
    });
  }

  bool has_all(std::size_t start, std::size_t bytes) {
    std::uint64_t missing = 0;
    for_each_word(start, bytes,
                  [&](std::uint64_t word, std::uint64_t mask) { missing |= mask & ~word; });
    return missing == 0;
  }

  // Quicker, for fewer than 64 bytes. It may say no wrongly, but not to an aligned piece.
  bool has_all_of_piece(std::size_t start, std::size_t bytes) const {
    return (~(words_[start / 64] >> start % 64) & ((std::uint64_t{1} << bytes) - 1)) == 0;
  }

  bool has_any(std::size_t start, std::size_t bytes) {
    std::uint64_t found = 0;
    for_each_word(start, bytes,
                  [&](std::uint64_t word, std::uint64_t mask) { found |= mask & word; });
    return found != 0;
  }

  // Of the aligned piece that holds `position`. Its size is a power of two, below 64.
  bool has_any_of_piece(std::size_t position, std::size_t bytes) const {
    return (words_[position / 64] >> (position % 64 & -bytes) &
            ((std::uint64_t{1} << bytes) - 1)) != 0;
  }

 private:
  static int length_of(std::uint64_t run) {
    return 64 - std::countl_zero(run) - std::countr_zero(run);
  }

  template <typename Visit>
  void for_each_word(std::size_t start, std::size_t bytes, Visit visit) {
    while (bytes > 0) {
      const std::size_t here = std::min(bytes, 64 - start % 64);
      visit(words_[start / 64], ~std::uint64_t{0} >> (64 - here) << start % 64);
      start += here;
      bytes -= here;
    }
  }

  std::vector<std::uint64_t> words_;
  std::size_t count_ = 0;
};

}  // namespace sim
