// Which accesses happen before the present one of each thread of a block.
#pragma once

#include "common/simulator/checks/races/releases.hpp"
#include "common/simulator/checks/races/timeline.hpp"

namespace sim {

// What the writes to one atomic or flag have released.
struct Signal {
  Releases::Set to_device = 0;
  Releases::Set to_block = 0;
  std::uint64_t block = 0;
};

using Signals = std::unordered_map<Address, Signal>;

class BlockClock {
 public:
  BlockClock(Timeline& timeline, Releases& releases) : timeline_(timeline), releases_(releases) {}

  void start(std::uint64_t block, bool is_in_cluster);
  std::uint64_t block() const { return block_; }
  Time now() const { return now_; }
  Time last_barrier() const { return last_barrier_; }

  void pass_barrier();
  void synchronise_lanes(const WarpCall& call);
  // What any of the lanes has learnt from other threads, all of them now know.
  void share_knowledge(int warp, Lanes lanes);
  void release(int warp, Lanes lanes, Scope scope);
  void acquire(int warp, Lanes lanes, Scope scope);
  // A swap has changed a word: to something other than 0, as in taking a lock, or to 0.
  void note_swap(int thread, bool takes_lock);
  void observe(int thread, const Signal& signal);
  void publish(int thread, Signal& signal, Scope scope);
  // `home` is the clock of the block that has the barrier.
  void use_named_barrier(const NamedBarrier& event, BlockClock& home);

  // A token reaches the lanes, or those who will pass the present phase of a barrier.
  void learn(int warp, Lanes lanes, Releases::Set token);
  void announce(Address barrier, Releases::Set token);
  bool knows(int thread, Releases::Set token);

  // All accesses that happen before the lanes' fence are now before their later async work too.
  void fence_proxy(int warp, Lanes lanes, bool only_for_reads);
  bool is_fenced(int thread, Stamp stamp);

  void wait_for_earlier_grid(int warp, Lanes lanes);
  bool follows_earlier_grid(int thread) { return knowledge_of(thread).follows_earlier_grid; }

  // Whether __syncwarp has put an access of the same warp before the thread's. A matrix
  // instruction will do as well, unless it `needs_syncwarp`.
  bool is_synchronised(int thread, Stamp stamp, bool needs_syncwarp) const {
    const WarpClock& warp = warps_[thread / warp_size];
    if (stamp.time < (needs_syncwarp ? warp.last_syncwarp : warp.synchronised)) return true;
    return warp.by_lane &&
           stamp.time < (*warp.by_lane)[thread % warp_size][stamp.thread % warp_size];
  }
  bool has_synchronised_part_of_warp() const { return has_synchronised_part_of_warp_; }
  // Whether an access of this kernel has been released to the thread.
  bool has_received(int thread, Stamp stamp, bool needs_acquire);
  // Whether it happens before the thread's present access in any way.
  bool follows(int thread, Stamp stamp);

  // Whether the thread has taken a lock, and made no fence of that scope since.
  bool lacks_fence_after_lock(int thread, Scope scope);

  Signals shared_signals;

 private:
  struct Knowledge {
    Releases::Set observed = 0;   // released by writes that it has read
    Releases::Set acquired = 0;   // the part of that which it has fenced since
    Releases::Set for_block = 0;  // what its next atomic write will release
    Releases::Set for_device = 0;
    Releases::Set fenced = 0;        // for the async proxy
    Releases::Set reads_fenced = 0;  // of these, only the reads count
    bool follows_earlier_grid = false;
    std::array<bool, 2> has_unfenced_lock = {};  // by scope; this is not shared

    bool operator==(const Knowledge&) const = default;
  };

  struct WarpClock {
    Time synchronised = 0;
    Time last_syncwarp = 0;
    std::unique_ptr<PerLane<PerLane<Time>>> by_lane;  // after a __syncwarp with a partial mask
    PerLane<Knowledge> knowledge;
  };

  struct Phases {
    Knowledge arrived;
    Knowledge completed;
  };

  Time tick();
  Knowledge& knowledge_of(int thread);
  void merge(Knowledge& into, const Knowledge& from);
  Releases::Set accesses_before(int warp, Lanes lanes);

  Timeline& timeline_;
  Releases& releases_;
  std::uint64_t block_ = 0;
  bool is_in_cluster_ = false;
  Time now_ = 0;
  Time last_barrier_ = 0;
  std::array<WarpClock, max_block_size / warp_size> warps_;
  Knowledge common_;  // to all threads, since a barrier
  std::uint32_t warps_with_knowledge_ = 0;
  bool has_synchronised_part_of_warp_ = false;
  std::map<Address, Phases> named_barriers_;
};

}  // namespace sim
