// One access's visit to the shadow: compares it with the stamps that are there, and leaves its own.
#pragma once

#include "common/simulator/checks/races/block_clock.hpp"
#include "common/simulator/checks/races/race_reports.hpp"

namespace sim {

class Visit {
 public:
  // `clock` is null for a copy and for host code. The stamp has no thread and no bytes yet.
  Visit(const Timeline& timeline, RaceReports& reports, const Region& region, Shadow& shadow,
        BlockClock* clock, const AccessKind& kind, Stamp stamp)
      : timeline_(timeline),
        reports_(reports),
        region_(region),
        shadow_(shadow),
        clock_(clock),
        kind_(kind),
        stamp_(stamp),
        is_shared_(region.space == Space::shared),
        unsettled_(is_shared_ ? clock->last_barrier() : timeline.unsettled()) {}

  void by_warp(const Access& access);
  void by_one(std::size_t position, std::size_t bytes);

 private:
  bool touch_line(std::size_t position, Stamp mine);
  void touch_bytes(std::size_t position, std::size_t bytes, int thread, bool changes);
  void touch_word(std::size_t position, Stamp mine, bool changes);
  void check(Layer& layer, std::size_t position, Stamp mine);
  bool are_atomic_together(Stamp a, Stamp b, Distance distance) const;
  bool needs_acquire(int thread, Distance distance) const;
  void keep_among_others(Line& line, std::size_t word, Stamp mine);

  // These two know of barriers and streams, but not of fences.
  Distance distance_to(Stamp theirs, int thread) const;
  Distance distance_to_line(const Layer& layer, Stamp mine) const;

  const Timeline& timeline_;
  RaceReports& reports_;
  const Region& region_;
  Shadow& shadow_;
  BlockClock* clock_;
  const AccessKind& kind_;
  Stamp stamp_;
  bool is_shared_;
  Time unsettled_;  // all earlier stamps happen before this access
};

}  // namespace sim
