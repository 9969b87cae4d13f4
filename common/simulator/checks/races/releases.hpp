// Sets of accesses that threads have released to each other within a kernel.
//
// A vector clock for each of a million threads would be too large. Here a set is a node of a graph:
// either what one fence released, or the union of two older nodes. A union costs one node, and the
// search for an access in a set is put off until two accesses conflict, which is rare.
#pragma once

#include <queue>
#include <unordered_map>

#include "common/simulator/checks/races/shadow.hpp"
#include "common/simulator/include/lanes.hpp"

namespace sim {

// A block's accesses that are before a fence. Each is there if its time is below the given one.
struct Release {
  std::uint64_t block = 0;
  Time of_block = 0;
  int warp = 0;
  Time of_warp = 0;
  Lanes lanes = 0;
  Time of_lanes = 0;

  bool includes(Stamp stamp) const;
};

class Releases {
 public:
  using Set = std::uint32_t;  // 0 is empty, and a later set has a larger number

  void clear();
  Set latest() const { return static_cast<Set>(nodes_.size() - 1); }

  Set add(const Release& release);
  Set join(Set a, Set b);
  // A set that holds no access. It stands for an event, and tells who has learnt of that.
  Set add_token() { return add({.block = block_of_token(latest() + 1), .of_block = 1}); }
  bool has_token(Set set, Set token) { return includes(set, block_of_token(token), {}, token - 1); }

  // No set up to `too_old` can hold the access, which bounds the search.
  bool includes(Set set, std::uint64_t block, Stamp stamp, Set too_old);

 private:
  static std::uint64_t block_of_token(Set token) { return ~std::uint64_t{token}; }

  struct Node {
    Set left = 0;  // 0 in a leaf, where `right` is the number of a release
    Set right = 0;
  };

  // One thread often asks about many blocks, so a search goes on from where it stopped.
  struct Search {
    Set root = 0;
    std::priority_queue<Set> unvisited = {};
    Set visited = 0;
    std::unordered_map<std::uint64_t, Time> of_blocks = {};
    std::unordered_multimap<std::uint64_t, std::uint32_t> of_warps = {};  // releases
  };

  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::vector<Release> releases_;
  std::array<Search, 61> searches_;
};

}  // namespace sim
