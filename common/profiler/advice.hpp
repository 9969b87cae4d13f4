// Puts an estimate into words, and finds what would help.
#pragma once

#include <string>
#include <vector>

#include "common/profiler/model.hpp"

namespace profile {

struct Advice {
  std::string name;  // for JSON, and the topic of the section to read
  std::string text;
  std::size_t line;  // of those given
  double speed_up;   // that the model expects if this trouble were gone
};

// "dram", "few-blocks", and so on.
std::string name_of(Limit limit);

// One sentence.
std::string describe_limit(const DeviceSpec& gpu, const Workload& workload, Limit limit);

// Each trouble is taken out of the counts in turn. Those that then make a difference are returned,
// the largest first.
std::vector<Advice> advise(const DeviceSpec& gpu, const Workload& workload,
                           const std::vector<Counts>& lines);

}  // namespace profile
