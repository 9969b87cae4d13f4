// Which of a block's accesses to global memory get past the L1 cache, and which past L2.
//
// All the resident warps are taken to go at the same pace. So a sector is still in a cache if,
// since it was last touched, one warp has fetched less than its share of that cache.
#pragma once

#include <unordered_map>

#include "common/simulator/include/counts.hpp"
#include "common/simulator/include/observer.hpp"

namespace profile {

inline constexpr int piece_bytes = 64;  // what DRAM reads at a time

// A piece that the block reads from DRAM or writes to it, unless another block just has.
struct Fetch {
  std::uint64_t piece;
  const sim::Region* region;
  std::size_t line;  // of the source
  double weight;
  bool is_scattered;
  bool is_read = false;
  std::uint64_t written = 0;  // a bit for each byte
};

class BlockCache {
 public:
  struct Reach {
    double l1 = 0;  // in sectors, for each warp
    double l2 = 0;
  };
  struct Misses {
    int sectors = 0;
    int lines = 0;
  };
  struct Visitor {
    int warp;
    double& position;  // the sectors that it has fetched
    std::size_t line;
    double weight;
  };

  explicit BlockCache(Reach reach) : reach_(reach) {}

  // The addresses are in ascending order. Returns what goes on to L2.
  Misses touch(const sim::Access& access, std::span<const std::uint64_t> addresses,
               const Visitor& visitor);

  bool has_touched(std::uint64_t piece) const { return pieces_.contains(piece); }
  const std::vector<Fetch>& fetches() const { return fetches_; }

 private:
  struct Piece {
    std::size_t fetch = 0;
    double position = 0;
    int warp = 0;
    std::array<bool, piece_bytes / sector_bytes> is_in_l1 = {};
  };

  Reach reach_;
  std::unordered_map<std::uint64_t, Piece> pieces_;
  std::vector<Fetch> fetches_;
};

}  // namespace profile
