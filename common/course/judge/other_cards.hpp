// Tries an answer on other cards than the one that it is checked on.
#pragma once

#include "common/course/judge/build.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/course/judge/verdict.hpp"

namespace tool {

// Adds runs on a wider card and on the oldest, if the answer may behave differently there.
void try_other_cards(const TestRun& main, const Build& build, const Answer& answer,
                     std::vector<RunChecks>& runs);

// Names the cards that are too old for the answer, or have too little shared memory. That costs no
// points.
std::string note_on_smaller_cards(const TestRun& main, const Build& build, const Answer& answer);

}  // namespace tool
