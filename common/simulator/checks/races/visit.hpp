// One access's visit to the shadow: compares it with the stamps that are there, and leaves its own.
#pragma once

#include "common/simulator/checks/races/block_clock.hpp"
#include "common/simulator/checks/races/race_reports.hpp"

namespace sim {

class Visit {
 public:
  // `clock` is null for a copy and for host code. The stamp has no thread and no bytes yet.
  // Shared memory that several blocks can reach is treated as global memory is, from the time at
  // which their cluster started.
  Visit(const Timeline& timeline, RaceReports& reports, const Region& region, Shadow& shadow,
        BlockClock* clock, const AccessKind& kind, Stamp stamp, Time start_of_cluster = 0)
      : timeline_(timeline),
        reports_(reports),
        region_(region),
        shadow_(shadow),
        clock_(clock),
        kind_(kind),
        stamp_(stamp),
        is_private_(region.space == Space::shared && start_of_cluster == 0),
        unsettled_(is_private_ ? clock->last_barrier()
                               : std::max(start_of_cluster, timeline.unsettled())),
        may_follow_other_blocks_(region.space != Space::shared && clock != nullptr &&
                                 !kind.writes && timeline.follows_all()) {}

  void by_warp(const Access& access);
  // For a load through the cache that never sees the kernel's own writes.
  void find_stale_reads(const Access& access);
  void by_one(std::size_t position, std::size_t bytes, int thread = 0);
  void by_bulk_copy(const Access& access);

 private:
  Lanes touch_lines(const Access& access);
  bool touch_line(std::size_t position, Stamp mine);
  bool touch_pack(std::size_t position, int thread, int log_width);
  bool is_alike(const Layer& layer, std::size_t word, int thread, int log_width) const;
  void touch_bytes(std::size_t position, std::size_t bytes, int thread, bool changes);
  void touch_word(std::size_t position, Stamp mine, bool changes);
  void check(Layer& layer, std::size_t position, Stamp mine);
  bool are_atomic_together(Stamp a, Stamp b, Distance distance) const;
  bool needs_acquire(int thread, Distance distance) const;
  // These two call set(layer, stamp), which stamps the word or its whole pack.
  template <typename Set>
  void record(Line& line, std::size_t word, Stamp mine, Set set);
  template <typename Set>
  void keep_among_others(Line& line, std::size_t word, Stamp mine, Set set);

  // Many blocks read the same input. If its line is only read, and the first of a word's others is
  // of another block, then nothing can race with a read, and keep_among_others() would put it
  // second.
  bool is_only_read(const Line& line) const {
    return line.write.summary.time < unsettled_ &&
           (line.others[0].summary.writes | line.others[1].summary.writes) == 0;
  }
  bool is_of_other_block(Time time) {
    if (time == time_of_other_block_) return true;
    if (time < unsettled_ || timeline_.owner(time).block == clock_->block()) return false;
    time_of_other_block_ = time;
    return true;
  }
  Lanes read_words_after_other_blocks(const Access& access, Lanes left);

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
  bool is_private_;                        // to the block
  Time unsettled_;                         // all earlier stamps happen before this access
  bool may_follow_other_blocks_;           // it reads global memory, and no other operation matters
  Time time_of_other_block_ = UINT32_MAX;  // the latest that was looked up
};

inline Distance Visit::distance_to(Stamp theirs, int thread) const {
  if (theirs.time < unsettled_) return Distance::before;
  if (!is_private_) {
    const Timeline::Owner& owner = timeline_.owner(theirs.time);
    if (owner.operation != timeline_.running()) {
      return timeline_.is_waited_for(owner.operation) ? Distance::before
                                                      : Distance::other_operation;
    }
    if (clock_ == nullptr) return Distance::before;
    if (owner.block != clock_->block()) return Distance::other_block;
    if (theirs.time < clock_->last_barrier()) return Distance::before;
  }
  if ((theirs.thread ^ thread) >= warp_size) return Distance::same_block;
  if (theirs.thread == thread) return Distance::before;
  const bool needs_syncwarp =
      theirs.writes != 0 && kind_.reads && !kind_.is_fragment && reports_.is_fragment_store(theirs);
  return clock_->is_synchronised(thread, theirs, needs_syncwarp) ? Distance::before
                                                                 : Distance::same_warp;
}

}  // namespace sim
