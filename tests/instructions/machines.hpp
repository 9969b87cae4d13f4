// Runs a case, and returns each thread's eight words of results.
#pragma once

#include "tests/instructions/cases.hpp"

namespace instructions {

Words run_on_engine(const Case& instruction);

// The card's name; empty unless there is one of sm_89 or newer.
const std::string& card();
Words run_on_card(const Case& instruction);

}  // namespace instructions
