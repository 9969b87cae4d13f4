// Judges with no GPU whether copies and kernels would overlap.
//
// The work is placed on an ideal card with three engines: for copies in, for kernels, and for
// copies out. Each takes its work in the order in which it was queued, and needs one unit of time
// for all of it, shared out by bytes. A piece of work starts once its engine is free, and all that
// the streams or the host made it wait for has ended.
#pragma once

#include "common/grading/queued_work.hpp"

namespace ch08 {

// At least `bytes` must be copied each way, and a copy must run during 40% of the kernels' time.
void expect_overlap(const std::vector<grading::QueuedWork>& work, std::uint64_t bytes);

}  // namespace ch08
