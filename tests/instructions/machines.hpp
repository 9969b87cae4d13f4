// Runs a case, and returns each thread's eight words of results.
#pragma once

#include "tests/instructions/cases.hpp"

namespace instructions {

Words run_on_engine(const Case& instruction);

struct Card {
  std::string name;
  int architecture = 0;  // if there is no card
};

const Card& card();
Words run_on_card(const Case& instruction);

}  // namespace instructions
