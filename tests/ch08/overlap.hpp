// Judges with no GPU whether copies and kernels would overlap.
//
// The work is placed on an ideal card with three engines: for copies in, for kernels, and for
// copies out. Each needs one unit of time for all its work, shared out by bytes. A piece is ready
// once all that its stream or its own host thread has waited for has ended. An engine that is free
// takes any piece that is ready, whatever the order in which they were queued.
#pragma once

#include "common/grading/queued_work.hpp"

namespace ch08 {

// At least `bytes` must be copied each way, and a copy must run during 40% of the kernels' time.
void expect_overlap(const std::vector<grading::QueuedWork>& work, std::uint64_t bytes);

}  // namespace ch08
