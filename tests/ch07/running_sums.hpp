// What the tests of scan and fast_scan share.
#pragma once

#include "tests/ch07/sharing.hpp"

namespace ch07 {

// It must reach `library_share` of CUB's speed.
grading::Problem scan_problem(decltype(&workbook::scan) scan, double library_share = 0);

}  // namespace ch07
