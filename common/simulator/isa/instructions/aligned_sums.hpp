// How Hopper's tensor cores add floats.
//
// One instruction adds all its products and the old sum at once, in fixed point:
//
// 1. Each product is exact. Its exponent is the sum of its factors' exponents, with no normalising.
// 2. The terms are aligned to the largest exponent. Zeros have no say in that. Each term is then
//    truncated toward zero, to 25 bits after the point, or to 13 if the factors are FP8.
// 3. The terms are added exactly.
// 4. A float result is truncated toward zero, to 23 bits after its own point, or again to 13. A
//    half is rounded to the nearest.
#pragma once

#include "common/simulator/isa/instructions/fragments.hpp"

namespace sim {

// 16 rows and 32 columns of D = A × B + D.
struct AlignedSums {
  static constexpr int rows = 16;

  Type a_type, b_type, sum_type;

  // A and B have a plane for each k, and the sums have one for each row. It is left to the caller
  // to round a half.
  void add(const Plane* a, const Plane* b, Plane* sums) const;
};

}  // namespace sim
