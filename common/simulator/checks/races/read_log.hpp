// Puts off stamping a block's reads of shared memory.
//
// A kernel that works on tiles reads each word many times between two barriers, and writes nowhere
// near. Such reads can race with nothing. They are only listed, and the next barrier throws the
// list away. If a write does come near one, they are all stamped first.
#pragma once

#include "common/simulator/checks/races/shadow.hpp"
#include "common/simulator/engine/memory/byte_set.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class ReadLog {
 public:
  struct Read {
    const Region* region;
    Stamp stamp;
    int warp;
    Lanes lanes;
    std::uint32_t width;
    Access::Pattern pattern;
    PerLane<std::int32_t> positions;
  };

  // For a block's start, and after each barrier.
  void clear(std::size_t shared_bytes);

  // For a plain read. False if it must be stamped now.
  bool put_off(const Access& access, Stamp stamp);
  // For any other access. Returns the reads that must be stamped before it.
  std::vector<Read> make_way_for(const Access& access);

 private:
  static constexpr std::size_t grain = 16;  // bytes
  static constexpr std::size_t most_reads = 1 << 13;

  std::vector<Read> reads_;
  ByteSet read_;  // these two hold grains
  ByteSet written_;
};

}  // namespace sim
