// The orders in which a case may have the simulator start its blocks.
#pragma once

#include "common/grading/backend.hpp"

namespace ch07 {

using sim::StartOrder;

// Continues the description of a case.
inline const char* text_of(StartOrder order) {
  if (!grading::backend::is_simulator || order == StartOrder::shuffled) return "";
  return order == StartOrder::backwards ? " and blocks that start from the last to the first"
                                        : " and many blocks running at once";
}

}  // namespace ch07
