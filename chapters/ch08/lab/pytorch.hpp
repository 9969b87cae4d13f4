// Runs time_pytorch.py.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/lab/measure/timing.hpp"

namespace ch08 {

struct PytorchTimes {
  std::map<std::size_t, lab::Timing> by_columns = {};
  std::string problem = {};  // why there are none
};

// Of torch.softmax on `n` floats, in rows of each length that fits.
PytorchTimes time_pytorch(std::size_t n,
                          const std::vector<std::size_t>& lengths);

}  // namespace ch08
