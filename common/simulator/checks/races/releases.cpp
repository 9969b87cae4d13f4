#include "common/simulator/checks/races/releases.hpp"

#include <algorithm>
#include <utility>

namespace sim {
namespace {

std::uint64_t key_of(std::uint64_t block, int warp) {
  return block * (max_block_size / warp_size) + warp;
}

}  // namespace

bool Release::includes(Stamp stamp) const {
  if (stamp.time < of_block) return true;
  if (stamp.thread / warp_size != warp) return false;
  return stamp.time < of_warp || (stamp.time < of_lanes && has(lanes, stamp.thread % warp_size));
}

void Releases::clear() {
  if (latest() != 0) *this = {};
}

Releases::Set Releases::add(const Release& release) {
  nodes_.push_back({0, static_cast<Set>(releases_.size())});
  releases_.push_back(release);
  return latest();
}

Releases::Set Releases::join(Set a, Set b) {
  if (a > b) std::swap(a, b);
  if (a == 0 || a == b) return b;
  const Node newer = nodes_[b];
  if (newer.left != 0 && (newer.left == a || newer.right == a)) return b;
  // The lanes of a warp ask for the same few unions one after another.
  for (Set recent = latest(); recent > b && latest() - recent < 4; --recent) {
    if (nodes_[recent].left == a && nodes_[recent].right == b) return recent;
  }
  nodes_.push_back({a, b});
  return latest();
}

bool Releases::includes(Set set, std::uint64_t block, Stamp stamp, Set too_old) {
  if (set <= too_old) return false;
  Search& search = searches_[set % searches_.size()];
  if (search.root != set) {
    search = {.root = set};
    search.unvisited.push(set);
  }
  if (stamp.time < search.of_blocks[block]) return true;
  const auto [first, last] = search.of_warps.equal_range(key_of(block, stamp.thread / warp_size));
  if (std::any_of(first, last,
                  [&](const auto& entry) { return releases_[entry.second].includes(stamp); }))
    return true;

  // Newest first, so a node that is reached in two ways comes up twice running.
  while (!search.unvisited.empty() && search.unvisited.top() > too_old) {
    const Set next = search.unvisited.top();
    search.unvisited.pop();
    if (std::exchange(search.visited, next) == next) continue;
    const Node node = nodes_[next];
    if (node.left != 0) {
      search.unvisited.push(node.left);
      search.unvisited.push(node.right);
      continue;
    }
    const Release& release = releases_[node.right];
    Time& of_block = search.of_blocks[release.block];
    of_block = std::max(of_block, release.of_block);
    search.of_warps.emplace(key_of(release.block, release.warp), node.right);
    if (release.block == block && release.includes(stamp)) return true;
  }
  return false;
}

}  // namespace sim
