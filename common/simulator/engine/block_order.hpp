// The order in which a grid's blocks start.
#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace sim {

class BlockOrder {
 public:
  // A stride with no factor in common with the count visits every block once.
  BlockOrder(std::uint64_t count, std::mt19937_64& random)
      : count_(count), stride_(random() % count), next_(random() % count), first_(next_) {
    while (std::gcd(stride_, count) != 1) ++stride_;
  }

  std::uint64_t left() const { return count_ - started_; }

  // The first block and the last come before the rest. This rules out ascend().
  void put_ends_first() {
    next_ = 0;
    has_ends_first_ = true;
  }

  // The highest that is left always comes next. This overrules the other orders.
  void descend() { descends_ = true; }

  std::uint64_t take() {
    ++started_;
    if (descends_) return left();
    if (taken_.empty()) {
      const std::uint64_t block = std::exchange(next_, (next_ + stride_) % count_);
      if (!has_ends_first_) return block;
      return block == stride_ % count_ ? count_ - 1 : block == count_ - 1 ? stride_ : block;
    }
    while (taken_[next_]) ++next_;
    return next_++;
  }

  // From now on the lowest that is left comes next.
  void ascend() {
    if (!taken_.empty() || has_ends_first_) return;
    taken_.resize(count_);
    for (std::uint64_t i = 0, block = first_; i < started_;
         ++i, block = (block + stride_) % count_) {
      taken_[block] = true;
    }
    next_ = 0;
  }

 private:
  std::uint64_t count_;
  std::uint64_t stride_;
  std::uint64_t next_;
  std::uint64_t first_;
  std::uint64_t started_ = 0;
  bool has_ends_first_ = false;
  bool descends_ = false;
  std::vector<bool> taken_;
};

}  // namespace sim
