// Tries an answer on other cards than the one that it is checked on.
#pragma once

#include "common/course/judge/build.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/course/judge/verdict.hpp"

namespace tool {

// Adds runs on a wider card and on the oldest, if the answer may behave differently there.
void try_other_cards(const TestRun& main, const Build& build, const Answer& answer,
                     std::vector<RunChecks>& runs);

// Returns a note on the cards that are too old for the answer, or have too little shared memory.
// That costs no points, unless a card has all that the contract allows: then its run is added.
std::string try_smaller_cards(const TestRun& main, const Build& build, const Answer& answer,
                              std::vector<RunChecks>& runs);

}  // namespace tool
