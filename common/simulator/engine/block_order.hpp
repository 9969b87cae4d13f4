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

  std::uint64_t take() {
    ++started_;
    if (taken_.empty()) return std::exchange(next_, (next_ + stride_) % count_);
    while (taken_[next_]) ++next_;
    return next_++;
  }

  // From now on the lowest that is left comes next.
  void ascend() {
    if (!taken_.empty()) return;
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
  std::vector<bool> taken_;
};

}  // namespace sim
