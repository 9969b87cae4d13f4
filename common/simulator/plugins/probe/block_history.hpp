// Records when one block's warps wait and its units work, and draws that.
#pragma once

#include <map>

#include "common/simulator/include/observer.hpp"
#include "common/simulator/include/profile_records.hpp"

namespace profile {

class BlockHistory {
 public:
  void add_work(const sim::AsyncWork& work, double start, double end);
  void add_wait(int warp, std::size_t line, double start, double end);
  void add_end(int warp, double time) { warps_[warp].end = time; }

  BlockTimeline timeline() const;

 private:
  using Intervals = std::vector<std::pair<double, double>>;
  using Kind = sim::AsyncWork::Kind;

  struct WarpHistory {
    Intervals waits;
    std::map<std::size_t, double> by_line;
    double end = 0;
    bool loads = false;
    bool multiplies = false;
  };

  static Track track_of(const WarpHistory& warp, const BlockTimeline& whole);

  std::map<int, WarpHistory> warps_;
  std::map<Kind, Intervals> units_;
};

}  // namespace profile
