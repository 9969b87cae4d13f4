// Puts an estimate into words, and finds what would help.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/profiler/model.hpp"

namespace profile {

struct Advice {
  std::string topic;   // of the section to read
  std::string change;  // such as "wide-loads", for JSON
  std::string text;
  std::size_t line;  // of those given
  double speed_up;   // that the model expects from the change
  Limit next_limit;  // once it is made
};

// "dram", "few-blocks", and so on.
std::string name_of(Limit limit);

// "memory bandwidth", "the number of blocks", and so on.
std::string noun_for(Limit limit);

// One sentence.
std::string describe_limit(const DeviceSpec& gpu, const Workload& workload, Limit limit);

// Each change that the kernel allows is made to the counts in turn. Those that then make a
// difference are returned, the largest first.
std::vector<Advice> advise(const DeviceSpec& gpu, const Workload& workload,
                           const std::vector<Counts>& lines);

// For a launch that reads `bytes` which the one before it has just written.
std::optional<Advice> advise_fusion(const DeviceSpec& gpu, const Workload& first,
                                    const Workload& second, double bytes);

}  // namespace profile
