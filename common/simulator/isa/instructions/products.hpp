#pragma once

#include "common/simulator/isa/instructions/fragments.hpp"

namespace sim {

// Four neighbours in a plane. The compiler keeps them in whatever vectors the processor has.
using Quad [[gnu::vector_size(4 * sizeof(double))]] = double;

inline constexpr int multiply_adds_in_unit_of_work = 16;

// Emits a meeting of all the warp's lanes.
void gather_warp(Decoder& decoder);

// D = A × B + C, in doubles and in the order of k. A card keeps fewer bits of each sum than this,
// and PTX does not say how many.
struct MatrixProduct {
  Fragment d, a, b, c;
  bool saturates;
  bool counts_differences;  // of single bits

  u64 multiply_adds() const { return u64{1} * a.rows() * b.rows() * a.columns(); }
  void compute(Warp& warp, Lanes lanes) const;
};

}  // namespace sim
