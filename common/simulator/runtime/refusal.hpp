// Why a call of the runtime fails.
#pragma once

#include <driver_types.h>

#include <string>

#include "common/simulator/trace.hpp"
#include "common/topics/topics.hpp"

namespace sim {

// Thrown inside api() to make the call fail.
struct Refusal {
  cudaError_t error;
  std::string reason;
  Topic topic = topic::failed_call;
  Trace where = {};  // the call itself if empty
};

}  // namespace sim
