// When the last block of a launch ends.
//
// Blocks start in order, wherever there is a place. Each has a time that it would take alone, and
// asks for some of its multiprocessor's time and some of the whole card's. The blocks that are
// resident together all slow down by a soft maximum of what they ask for. So a long block that
// starts late ends late, but gets quicker as the card empties.
#pragma once

#include <vector>

namespace profile {

// Blocks that are alike. The times are for each, in cycles.
struct Demand {
  double count;
  double alone;
  double of_multiprocessor;
  double of_card;
};

// Limits that are nearly equal get in each other's way, so this is a little more than the largest.
double soft_maximum(std::initializer_list<double> times);

// `places` is how many blocks the card holds at once.
double cycles_to_finish(const std::vector<Demand>& demands, int multiprocessors, int places);

// The same, if every block were the average one.
double cycles_if_even(const std::vector<Demand>& demands, int multiprocessors, int places);

}  // namespace profile
