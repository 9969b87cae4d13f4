// The order in which a grid's blocks start.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "common/simulator/include/launch_policy.hpp"

namespace sim {

class BlockOrder {
 public:
  // A stride with no factor in common with the count visits every block once.
  BlockOrder(std::uint64_t count, const Schedule& schedule, std::mt19937_64& random)
      : order_(schedule.order),
        count_(count),
        to_start_(std::min(count, schedule.most_blocks)),
        stride_(random() % count),
        first_(random() % count) {
    while (std::gcd(stride_, count) != 1) ++stride_;
    if (order_ == Order::ascending) stride_ = 1;
    next_ = order_ == Order::shuffled ? first_ : schedule.first_block;
  }

  std::uint64_t left() const { return to_start_ - started_; }

  std::uint64_t take() {
    ++started_;
    if (order_ == Order::descending) return count_ - started_;
    if (taken_.empty()) {
      const std::uint64_t block = std::exchange(next_, (next_ + stride_) % count_);
      if (order_ != Order::ends_first) return block;
      return block == stride_ % count_ ? count_ - 1 : block == count_ - 1 ? stride_ : block;
    }
    while (taken_[next_]) ++next_;
    return next_++;
  }

  // From now on the lowest that is left comes next, if the order was shuffled.
  void ascend() {
    if (!taken_.empty() || order_ != Order::shuffled) return;
    taken_.resize(count_);
    for (std::uint64_t i = 0, block = first_; i < started_;
         ++i, block = (block + stride_) % count_) {
      taken_[block] = true;
    }
    next_ = 0;
  }

 private:
  using Order = Schedule::Order;

  Order order_;
  std::uint64_t count_;
  std::uint64_t to_start_;
  std::uint64_t stride_;
  std::uint64_t first_;
  std::uint64_t next_;
  std::uint64_t started_ = 0;
  std::vector<bool> taken_;
};

}  // namespace sim
