// A program can be run only once, and one run does not show every hazard. So copies of the process
// first run the start of a kernel, for the sake of their reports, and are thrown away:
//  - with no optimisation, which may drop or merge the very access that is wrong;
//  - in more orders, if it is small and its threads pass locks or flags.
//
// They also settle whether a racing read does any harm.
#pragma once

#include <set>

#include "common/simulator/engine/code.hpp"
#include "common/simulator/include/launch_policy.hpp"
#include "common/simulator/plugins/racing_reads.hpp"

namespace sim {

// A kernel is tried at its first few shapes, if its module has an unoptimised form.
class TrialRuns : public LaunchPolicy {
 public:
  explicit TrialRuns(const RacingReads& racing_reads) : racing_reads_(racing_reads) {}

  void plan(const PendingLaunch& launch, Schedule& schedule) override;

 private:
  void try_out(const PendingLaunch& launch);

  RacingReads racing_reads_;
  std::set<const Kernel*> with_discarded_reads_;
  // The numbers of blocks and of threads that each kernel has been tried with.
  std::map<const Kernel*, std::set<std::pair<std::uint64_t, std::uint64_t>>> shapes_;
};

}  // namespace sim
