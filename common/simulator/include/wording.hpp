// The one place where the simulator's findings become sentences.
#pragma once

#include "common/simulator/include/diagnostic.hpp"

namespace sim {

// With no full stop at the end.
std::string message_of(const Diagnostic& diagnostic);

// "thread 1 of block 0 reads a[1]"
std::string account_of(const Participant& who, const Element& element);

}  // namespace sim
