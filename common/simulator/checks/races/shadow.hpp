// What the race detector remembers about each word of memory: its latest plain write, and two of
// its reads and atomics.
//
// A warp usually touches a whole line of 32 words at once, so one stamp can stand for a line. Only
// a line that is touched in some other way gets a stamp for each word.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "common/simulator/include/zeroed_array.hpp"

namespace sim {

using Time = std::uint32_t;

inline constexpr std::size_t words_per_line = 32;
inline constexpr std::size_t line_bytes = 4 * words_per_line;
inline constexpr std::size_t most_stamped_sites = 1 << 15;

// A flag is a volatile write, which a polling read may meet without a race.
enum class Strength : std::uint32_t { weak, flag, block_atomic, atomic };

// One thread's access to one word. With a time of 0 it is no access.
struct Stamp {
  Time time;
  std::uint32_t thread : 10;
  std::uint32_t bytes : 4;  // a mask; for a whole line, log2 of the words that each thread has
  Strength strength : 2;
  std::uint32_t writes : 1;
  std::uint32_t site : 15;

  bool is_atomic() const { return strength >= Strength::block_atomic; }
};

using Stamps = std::array<Stamp, words_per_line>;

// One access to each word of a line.
struct Layer {
  Stamp summary;  // if there are `words`: their latest time, and whether any writes
  Stamps* words;

  Stamp at(std::size_t word) const {
    if (words != nullptr) return (*words)[word];
    Stamp stamp = summary;
    stamp.thread += word >> summary.bytes;
    stamp.bytes = 0xf;
    return stamp;
  }
};

struct Line {
  Layer write;
  std::array<Layer, 2> others;
};

class Shadow {
 public:
  Shadow() = default;
  explicit Shadow(std::size_t bytes)
      : size_(bytes / line_bytes + 1), lines_(zeroed_array<Line>(size_)) {}

  bool covers(std::size_t bytes) const { return bytes / line_bytes < size_; }
  Line& line_at(std::size_t position) const { return lines_[position / line_bytes]; }

  void set_word(Layer& layer, std::size_t word, Stamp stamp) {
    if (layer.words == nullptr) expand(layer);
    (*layer.words)[word] = stamp;
    if (stamp.time > layer.summary.time) layer.summary.time = stamp.time;
    if (stamp.writes != 0) layer.summary.writes = 1;
  }

  void set_line(Layer& layer, Stamp stamp) {
    if (layer.words != nullptr) spare_.push_back(layer.words);
    layer = {stamp, nullptr};
  }

 private:
  [[gnu::noinline]] void expand(Layer& layer) {
    if (spare_.empty()) spare_.push_back(&pool_.emplace_back());
    Stamps* words = spare_.back();
    spare_.pop_back();
    for (std::size_t word = 0; word < words_per_line; ++word) (*words)[word] = layer.at(word);
    layer.words = words;
  }

  std::size_t size_ = 0;
  ZeroedArray<Line> lines_;
  std::deque<Stamps> pool_;
  std::vector<Stamps*> spare_;
};

}  // namespace sim
