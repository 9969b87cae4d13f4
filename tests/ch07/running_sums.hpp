// What the tests of scan and fast_scan share.
#pragma once

#include "chapters/ch07/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch07/orders.hpp"

namespace ch07 {

using Scan = decltype(&workbook::scan);

struct Case {
  std::size_t n;
  std::size_t in_offset = 0;  // in elements, from a 256-byte boundary
  std::size_t out_offset = 0;
  StartOrder order = StartOrder::shuffled;
};

// Checks one call.
grading::Activity check_scan(Scan scan, const Case& c);

// The awkward sizes, either side of the usual tiles, and each misalignment.
void check_small_sizes(Scan scan);

// All that a search needs, for sizes up to 2^30.
grading::Search search_of(Scan scan);

enum class Bar { cpu, cpu_and_library };
void check_speed(Scan scan, Bar bar);

// These take their case from the command line.
void profile_chosen_case(Scan scan);
void run_chosen_case(Scan scan);

}  // namespace ch07
