// The rules for bulk copies and wgmma in shared memory.
//
// Such work may use its memory at any time from its start to its end. The end is a token, which
// those who wait for the work learn, and pass on at barriers. Each pack of 16 bytes remembers the
// latest work to write it and to read it. Any access that conflicts with those must know their
// tokens. The other way round, work must follow each conflicting load and store in the Shadow, with
// a proxy fence on the way.
#pragma once

#include "common/simulator/checks/races/race_reports.hpp"
#include "common/simulator/checks/races/resident_block.hpp"

namespace sim {

class AsyncProxy {
 public:
  AsyncProxy(Reporter& reporter, RaceReports& reports, Releases& releases,
             const ResidentBlocks& blocks)
      : reporter_(reporter), reports_(reports), releases_(releases), blocks_(blocks) {}

  void start_block(const BlockStart& start);
  // Thread 0 must know all that the block's threads have learnt.
  void end_block(std::size_t slot);
  void start_work(const AsyncWork& work) { works_.push_back({work}); }
  void end_work(const AsyncEnd& end);
  void forget_works() { works_.clear(); }
  void note_step(const NamedBarrier& event);

  // Of shared memory, by work or by threads.
  void check(const Access& access);

 private:
  static constexpr std::size_t warps = max_block_size / warp_size;
  static constexpr std::size_t warpgroups = warps / 4;

  struct Work {
    AsyncWork what;
    Releases::Set end = 0;
    std::vector<Lanes> known_to = {};  // by warp, in the block of `knower`; it only saves time
    std::size_t knower = 0;
  };

  // Works count from 1 here.
  struct Pack {
    std::uint32_t writer = 0;
    std::array<std::uint32_t, warpgroups + 1> readers =
        {};                           // each warpgroup's products, then copies
    std::uint32_t cleared_warps = 0;  // whose products may read it, until it is next written
    bool is_as_copied = false;
  };

  // A warp's latest wait at an mbarrier.
  struct Wait {
    const Site* site = nullptr;
    std::uint64_t phases = 0;  // that had ended
    bool was_for_old_phase = false;
  };
  struct Mbarrier {
    std::uint64_t phases = 0;
    std::array<Wait, warps> waits = {};
  };

  struct Memory {
    std::vector<Pack> packs;
    std::vector<std::uint32_t> works;  // that use it
    std::map<Address, Mbarrier> barriers;
  };

  bool has_ended(std::uint32_t work, std::size_t slot, int thread);
  void check_works(const Access& access, int lane, const Pack& pack);
  void check_stamps(const Access& access, int lane);
  void check_swizzle(const Access& access, int lane, const Pack& pack);
  void report_in_flight(const Access& access, int lane, const AsyncWork& other);
  void report_stamp(const Access& access, int lane, Stamp stamp);
  // Adds the place, if that warp has gone past the load's barrier with the wrong parity.
  void explain_wait(Diagnostic& diagnostic, std::size_t slot, const AsyncWork& load, int warp);

  Reporter& reporter_;
  RaceReports& reports_;
  Releases& releases_;
  const ResidentBlocks& blocks_;
  std::deque<Work> works_;        // of the present kernel
  std::vector<Memory> memories_;  // by slot
};

}  // namespace sim
