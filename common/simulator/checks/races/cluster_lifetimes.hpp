// A block's shared memory exists only while the block runs. So an access by another block must
// follow a barrier of the cluster, and happen before the block's end.
#pragma once

#include "common/simulator/checks/races/resident_block.hpp"

namespace sim {

class ClusterLifetimes {
 public:
  ClusterLifetimes(Reporter& reporter, Releases& releases, const ResidentBlocks& blocks)
      : reporter_(reporter), releases_(releases), blocks_(blocks) {}

  void start_block(const BlockStart& start);
  // Thread 0 must know all that the block's threads have learnt.
  void end_block(std::size_t slot);
  void note_step(const NamedBarrier& event);
  // An atomic or volatile access to global memory. If a block signals there, as in grid.sync(),
  // then one that polls later may have learnt that it has started.
  void note_signal(const Access& access);
  // Of another block's memory. The stamp has no thread yet.
  void visit(const Access& access, Stamp stamp);

 private:
  struct RemoteAccess {
    Actor by;
    int lane;
    Deed deed;
    const Region* region;
    Address address;
    Stamp stamp;
    Releases::Set token = 0;  // of an arrival, which may be too relaxed to release its own stamp
  };

  struct Life {
    std::uint64_t rank = 0;
    bool has_met_others = false;
    bool has_ended = false;
    std::uint64_t first_signal = UINT64_MAX;  // as a count of signals_
    std::uint64_t latest_poll = 0;
    std::map<std::pair<std::size_t, int>, RemoteAccess> visits =
        {};  // the latest, by slot and thread
  };

  void report(Problem problem, const RemoteAccess& visit, std::size_t home);

  Reporter& reporter_;
  Releases& releases_;
  const ResidentBlocks& blocks_;
  std::vector<Life> lives_;  // by slot
  std::uint64_t signals_ = 0;
};

}  // namespace sim
