// The contents of a region that is too large to fill: a pattern, written a page at a time.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "common/simulator/include/region.hpp"

namespace sim {

class PeriodicContents {
 public:
  PeriodicContents(const Region& region, std::span<const std::byte> period)
      : region_(region),
        period_(period.begin(), period.end()),
        is_filled_(region.size / page + 1) {}

  // The range is inside the region.
  void provide(Address address, std::size_t bytes) {
    const std::size_t offset = address - region_.start;
    for (std::size_t i = offset / page; i <= (offset + bytes - 1) / page; ++i) {
      if (!is_filled_[i]) fill(i);
    }
  }

 private:
  static constexpr std::size_t page = 4096;

  void fill(std::size_t index) {
    is_filled_[index] = true;
    std::byte* first = region_.bytes + region_.position(region_.start);
    for (std::size_t at = index * page, end = std::min(at + page, region_.size); at < end;) {
      const std::size_t phase = at % period_.size();
      const std::size_t bytes = std::min(end - at, period_.size() - phase);
      std::memcpy(first + at, &period_[phase], bytes);
      at += bytes;
    }
  }

  const Region& region_;
  std::vector<std::byte> period_;
  std::vector<bool> is_filled_;
};

}  // namespace sim
