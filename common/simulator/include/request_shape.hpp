// How the lanes of one request fall on sectors, lines and banks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace sim::hardware {

inline constexpr int word_bytes = 4;
inline constexpr int sector_bytes = 32;
inline constexpr int line_bytes = 128;
inline constexpr int banks = 32;

struct RequestShape {
  // The addresses are those of the active lanes, in ascending order.
  RequestShape(std::span<const std::uint64_t> addresses, int width) {
    std::array<int, banks> words_in_bank{};
    std::array<int, banks> lanes_in_bank{};
    std::uint64_t previous = UINT64_MAX;  // word
    int run = 0;
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      run = i > 0 && addresses[i] == addresses[i - 1] ? run + 1 : 1;
      most_on_one_address = std::max(most_on_one_address, run);
      bytes += run == 1 ? width : 0;
      const std::uint64_t last = (addresses[i] + width - 1) / word_bytes;
      for (std::uint64_t word = addresses[i] / word_bytes; word <= last; ++word) {
        most_lanes_in_bank = std::max(most_lanes_in_bank, ++lanes_in_bank[word % banks]);
        if (previous != UINT64_MAX && word <= previous) continue;
        passes = std::max(passes, ++words_in_bank[word % banks]);
        ++words;
        sectors += word / (sector_bytes / word_bytes) != previous / (sector_bytes / word_bytes);
        lines += word / banks != previous / banks;
        previous = word;
      }
    }
  }

  int ideal_sectors() const { return (bytes + sector_bytes - 1) / sector_bytes; }
  // The same, if lanes that use part of a word are allowed all of it.
  int sectors_for_words() const { return (words * word_bytes + sector_bytes - 1) / sector_bytes; }
  int ideal_passes() const { return (words + banks - 1) / banks; }

  int bytes = 0;  // different ones, as are the next three
  int words = 0;
  int sectors = 0;
  int lines = 0;
  int passes = 0;  // over the banks
  int most_lanes_in_bank = 0;
  int most_on_one_address = 0;
};

}  // namespace sim::hardware
