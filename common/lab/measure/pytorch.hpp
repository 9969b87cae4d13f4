// PyTorch's kernels as peers in the bench.
#pragma once

#include <string>
#include <vector>

#include "common/lab/measure/bench.hpp"

namespace lab {

using Sizes = std::vector<std::size_t>;

struct Pytorch {
  std::string name;      // in the table
  std::string function;  // in pytorch_peers.py
  // Its arguments in all of an exercise's rows. They are timed together, since Python takes seconds
  // to start.
  std::vector<Sizes> cases = {};

  // Times `ours` from a graph, beside the case with these `sizes`. Without PyTorch, a note says so.
  Comparison compare(const std::string& work, const Task& ours, const Sizes& sizes,
                     const Needs& needs) const;
};

}  // namespace lab
