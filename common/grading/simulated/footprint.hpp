// The observer of a sample: how far into each array the whole call could get.
//
// A block that was left out is taken to touch no more words than the busiest one that ran. That is
// no proof, so an array counts as out of reach only if, besides, nothing has touched its last word,
// though the first and the last block of every launch have run.
#pragma once

#include <optional>
#include <vector>

#include "common/simulator/include/observer.hpp"
#include "common/simulator/include/simulation.hpp"
#include "common/simulator/include/zeroed_array.hpp"

namespace grading {

class Footprint : public sim::Observer {
 public:
  // Only these arrays are followed.
  void follow(const sim::Region& region);

  std::optional<std::size_t> untouched_byte(sim::Address array, bool is_whole) const;
  std::vector<std::size_t> final_bytes(sim::Address array) const;

  void on_start(const sim::Operation& operation) override;
  void on_block_start(const sim::BlockStart& start) override;
  void on_access(const sim::Access& access) override;
  void on_transfer(const sim::Transfer& transfer) override;
  void on_end(const sim::Operation& operation) override;

 private:
  struct Array {
    const sim::Region* region;
    sim::ZeroedArray<std::uint64_t> touched;  // a bit for each word
    std::uint64_t words_reached = 0;          // at most
    std::vector<std::uint64_t> words_by_slot = {};
    std::uint64_t most_by_one_block = 0;  // in the present launch
    bool is_copied_or_filled = false;
    bool has_atomics = false;
    std::vector<std::size_t> stores = {};  // offsets of some that the latest operation made

    std::size_t words() const { return region->size / 4; }
    bool is_touched(std::size_t word) const { return (touched[word / 64] >> word % 64 & 1) != 0; }
    void touch(std::size_t first, std::size_t count);
  };

  const Array& array_at(sim::Address address) const;

  std::vector<Array> arrays_;
  std::uint64_t blocks_started_ = 0;  // in the present launch
  std::uint64_t blocks_finished_before_ = 0;
  int launches_ = 0;
  bool is_known_ = true;  // every block that began has finished
};

}  // namespace grading
