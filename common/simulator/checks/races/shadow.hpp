// What the race detector remembers about each word of memory: its latest plain write, and two of
// its reads and atomics.
//
// A warp usually touches a whole line of 32 words at once, so one stamp can stand for a line.
// Failing that, one can stand for a pack of 16 bytes, which one lane or neighbouring lanes have
// touched. Only a line that is touched in some other way gets a stamp for each word.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <vector>

#include "common/simulator/include/zeroed_array.hpp"

namespace sim {

using Time = std::uint32_t;

inline constexpr std::size_t words_per_line = 32;
inline constexpr std::size_t line_bytes = 4 * words_per_line;
inline constexpr std::size_t words_per_pack = 4;
inline constexpr std::size_t pack_bytes = 4 * words_per_pack;
inline constexpr std::size_t packs_per_line = words_per_line / words_per_pack;
inline constexpr int log_of_pack_bytes = 4;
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
  bool conflicts_with(Stamp other) const {
    return (bytes & other.bytes) != 0 && (writes | other.writes) != 0;
  }
  bool operator==(const Stamp&) const = default;

  // Adds to two fields. To assign to them would store parts of the stamp, and the processor stalls
  // when it then loads the whole.
  Stamp plus(std::uint64_t threads, std::uint64_t more_bytes = 0) const {
    const auto bits = [](Stamp stamp) { return std::bit_cast<std::uint64_t>(stamp); };
    return std::bit_cast<Stamp>(bits(*this) + threads * bits({0, 1, 0, {}, 0, 0}) +
                                more_bytes * bits({0, 0, 1, {}, 0, 0}));
  }
};

using Stamps = std::array<Stamp, words_per_line>;

// The stamp of a word, from that of the first word of its pack. Each lane has 2^log_width bytes.
inline Stamp within_pack(Stamp first, std::size_t word, int log_width) {
  return first.plus(word % words_per_pack * 4 >> log_width);
}

struct Packs {
  std::array<Stamp, packs_per_line> stamps;  // of their first words
  std::array<std::uint8_t, packs_per_line> log_widths;
};

// One access to each word of a line.
struct Layer {
  // The summary of a layer that is split has one of these for its `bytes`. It also has the latest
  // time of the parts, and whether any of them writes.
  static constexpr std::uint32_t by_pack = 14;
  static constexpr std::uint32_t by_word = 15;

  Stamp summary;
  union {
    Packs* packs;
    Stamps* words;
  };

  bool is_split() const { return summary.bytes >= by_pack; }

  Stamp at(std::size_t word) const {
    if (summary.bytes == by_word) return (*words)[word];
    if (summary.bytes == by_pack)
      return within_pack(packs->stamps[word / words_per_pack], word, log_width_at(word));
    return summary.plus(word >> summary.bytes, 0xf - summary.bytes);
  }

  // Not for a layer that is split into words.
  int log_width_at(std::size_t word) const {
    return summary.bytes == by_pack ? packs->log_widths[word / words_per_pack]
                                    : std::min<int>(summary.bytes + 2, log_of_pack_bytes);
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
    if (layer.summary.bytes != Layer::by_word) split_into_words(layer);
    (*layer.words)[word] = stamp;
    summarise(layer, stamp);
  }

  // The word and the stamp are the pack's first.
  void set_pack(Layer& layer, std::size_t word, Stamp stamp, int log_width) {
    if (!layer.is_split()) split_into_packs(layer);
    if (layer.summary.bytes == Layer::by_pack) {
      layer.packs->stamps[word / words_per_pack] = stamp;
      layer.packs->log_widths[word / words_per_pack] = log_width;
    } else {
      for (std::size_t i = 0; i < words_per_pack; ++i)
        (*layer.words)[word + i] = within_pack(stamp, i, log_width);
    }
    summarise(layer, stamp);
  }

  // For a stamp that has been put into a part of the layer.
  static void summarise(Layer& layer, Stamp stamp) {
    if (stamp.time > layer.summary.time) layer.summary.time = stamp.time;
    if (stamp.writes != 0) layer.summary.writes = 1;
  }

  void set_line(Layer& layer, Stamp stamp) {
    if (layer.summary.bytes == Layer::by_word) words_.give_back(layer.words);
    if (layer.summary.bytes == Layer::by_pack) packs_.give_back(layer.packs);
    layer.summary = stamp;
  }

 private:
  template <typename Part>
  class Pool {
   public:
    Part* take() {
      if (spare_.empty()) return &all_.emplace_back();
      Part* part = spare_.back();
      spare_.pop_back();
      return part;
    }
    void give_back(Part* part) { spare_.push_back(part); }

   private:
    std::deque<Part> all_;
    std::vector<Part*> spare_;
  };

  [[gnu::noinline]] void split_into_packs(Layer& layer);
  [[gnu::noinline]] void split_into_words(Layer& layer);

  std::size_t size_ = 0;
  ZeroedArray<Line> lines_;
  Pool<Packs> packs_;
  Pool<Stamps> words_;
};

}  // namespace sim
