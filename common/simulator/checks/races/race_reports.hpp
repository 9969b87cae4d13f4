// Puts races into words.
#pragma once

#include <bitset>
#include <set>

#include "common/simulator/checks/races/timeline.hpp"
#include "common/simulator/include/diagnostic.hpp"

namespace sim {

// How an earlier access stands to the present one.
enum class Distance { before, same_warp, same_block, other_block, other_operation };

struct Race {
  const Region* region;
  Address address;
  Stamp mine;
  Stamp theirs;
  Distance distance;
  bool lacks_only_fence = false;  // the other access was released, but not acquired
};

// A plain read in a race with a write by another thread of its kernel.
struct RacingRead {
  Address word = 0;
  Frame line = {};
  std::uint64_t writers_block = 0;
  int writer = 0;

  bool operator==(const RacingRead&) const = default;
};

// Says whether the read does no harm.
using ReadJudge = std::function<bool(const RacingRead&)>;

class RaceReports {
 public:
  RaceReports(Reporter& reporter, const Timeline& timeline)
      : reporter_(reporter), timeline_(timeline) {}

  // For a stamp. It is 0 for no site, and once the numbers have run out.
  std::uint32_t number_of(const Site* site) {
    if (site == nullptr || site->id >= sites_.size()) return 0;
    sites_[site->id] = site;
    return site->id;
  }

  // A volatile store may meet an atomic update only if that is polling it.
  void mark_as_poll(Stamp stamp) { polls_.set(stamp.site); }
  bool is_poll(Stamp stamp) const { return polls_.test(stamp.site); }

  // Lanes may read what a fragment has stored only after __syncwarp or a barrier.
  void mark_as_fragment_store(Stamp stamp) { fragment_stores_.set(stamp.site, stamp.site != 0); }
  bool is_fragment_store(Stamp stamp) const { return fragment_stores_[stamp.site]; }

  // These change only what is said of a race. A kernel hands data from block to block once it has
  // polled global memory, or acquired or fenced it. It signals with an atomic that could be a lock
  // or a ticket.
  void mark_as_copy(Stamp stamp) { copies_.set(stamp.site); }
  bool is_copy(Stamp stamp) const { return copies_[stamp.site]; }
  void mark_as_loop_test(Stamp stamp) { loop_tests_.set(stamp.site, stamp.site != 0); }
  void note_handover() { hands_over_ = true; }
  void note_signal() { has_signalled_ = true; }
  void start_kernel() { hands_over_ = has_signalled_ = false; }

  void add(const Race& race);
  // The read is non-coherent, and comes after the write.
  void add_stale_read(const Race& race);

  // A plain read among atomics is harmless as the first load of a compare-and-swap loop. So such a
  // race is deferred until the kernel has ended.
  void mark_as_cas_load(const Site* site) { cas_loads_.insert(site); }
  void report_deferred();

  Trace trace_of(Stamp stamp) const;
  Participant who(Stamp stamp) const;

  ReadJudge is_harmless;  // may be empty

 private:
  bool excuse(const Race& race, Stamp reader, Stamp writer);
  Diagnostic diagnostic_of(const Race& race) const;
  Diagnostic within_kernel(Problem problem, const Race& race, Note note = Note::none) const;
  // Of a race within one kernel.
  struct Cause {
    Problem problem;
    Note note = Note::none;
  };
  Cause cause_of(const Race& race) const;
  Note lacking_order(const Race& race) const;

  Reporter& reporter_;
  const Timeline& timeline_;
  std::vector<const Site*> sites_ = std::vector<const Site*>(most_stamped_sites);
  std::bitset<most_stamped_sites> polls_;
  std::bitset<most_stamped_sites> fragment_stores_;
  std::bitset<most_stamped_sites> copies_;
  std::bitset<most_stamped_sites> loop_tests_;
  bool hands_over_ = false;
  bool has_signalled_ = false;
  std::set<const Site*> cas_loads_;
  std::map<const Site*, Race> deferred_;
};

}  // namespace sim
