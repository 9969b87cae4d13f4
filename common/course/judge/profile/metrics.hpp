// A launch's figures, under Nsight Compute's names where it has them.
#pragma once

#include "common/course/judge/profile/report.hpp"

namespace tool {

struct Metric {
  std::string name;
  double value;
  std::string text;         // the value with its unit, and what to compare it with
  std::string before = {};  // in the profile that this one is compared with
};

// Leaves out those that the kernel has no use for.
std::vector<Metric> metrics_of(const profile::DeviceSpec& gpu, const ProfiledLaunch& launch);

// "add<<<(4, 2), 256>>>"
std::string spelling_of(const profile::OperationRecord& launch);

// What was sampled, or nothing.
std::string sampling_note(const ProfiledLaunch& launch);

// The launches of a call in order, with those that are alike together.
struct LaunchGroup {
  const ProfiledLaunch* first;
  std::size_t count = 0;
  double measured_seconds = 0;  // the least
};
std::vector<LaunchGroup> groups_of(const ProfiledCall& call);

}  // namespace tool
