// Turns preprocessed CUDA into C++ that calls the simulator. Every token keeps its line.
//
//   __global__ void k(int* p) { BODY }   the body becomes a lambda, handed to sim::prepare
//   k<<<grid, block>>>(p)                k(p), sim::launch(grid, block)
//   __shared__ float s[8];               s becomes a reference into the simulator's memory,
//   __device__ int counter;              and so do these, and static variables in device code
//
// A kernel stays an ordinary function, so overloads, templates and conversions of arguments are
// the compiler's business.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace sim {

// Valid CUDA that the simulator cannot run. The message names it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string rewrite(std::string_view preprocessed);

}  // namespace sim
