// A profile: what was recorded, with the model's view of it and the user's own lines.
#pragma once

#include <memory>

#include "common/course/judge/places.hpp"
#include "common/profiler/advice.hpp"
#include "common/profiler/calls.hpp"
#include "common/profiler/timeline.hpp"
#include "common/simulator/include/config.hpp"

namespace tool {

struct CostlyLine {
  Location location;
  Path file_in_ptx;
  profile::Counts counts = {};
  profile::Request request = {};
  double share = 0;                     // of what sets the limit
  std::map<int, std::string> ptx = {};  // what ran, by its line there
  std::vector<std::string> sass = {};
};

// Launches that are alike share one.
struct Analysis {
  profile::Measurement measurement;
  profile::Workload workload = {};
  profile::Estimate estimate = {};
  std::string limit = {};
  std::vector<CostlyLine> lines = {};  // the costliest first
  std::vector<profile::Advice> advice = {};
  bool has_sass = false;
  std::map<std::string, std::vector<Location>> places = {};  // where each track waits longest
};

// From another profile's JSON.
struct EarlierLaunch {
  std::string kernel;
  double seconds;  // or 0
  std::string limit;
  std::map<std::string, double> metrics;
};

// What is in the L2 cache when a launch starts.
enum class CacheState {
  followed,  // what the program's earlier work has left
  cold,
  warm,  // what the same launch would leave
  after_same_call
};

struct ProfiledLaunch {
  profile::OperationRecord operation;
  std::shared_ptr<Analysis> analysis;  // null if it could not be measured
  double measured_seconds = 0;         // on this machine's GPU, or 0
  std::optional<EarlierLaunch> earlier = {};
};

// One call of an exercise, or a whole program.
struct ProfiledCall {
  std::string description = {};
  profile::Minimum minimum = {};
  std::vector<profile::Bar> bars = {};
  std::vector<ProfiledLaunch> launches = {};
  std::vector<profile::Span> spans = {};
  double seconds = 0;
  double earlier_seconds = 0;  // of its kernels
};

struct Profile {
  const profile::DeviceSpec* gpu;
  CacheState cache;
  std::string subject = {};
  std::vector<ProfiledCall> calls = {};
  std::string measured_on = {};
  std::string compared_with = {};
  std::map<std::string, std::string> sources = {};  // by the name in a Location
};

// From the records in `folder`. Throws if a kernel could not be launched on that card.
Profile read_profile(const Toolchain& tools, const profile::DeviceSpec& gpu, const Path& folder,
                     CacheState cache, const Locator& locator);

inline Command options_to_assemble(const profile::OperationRecord& launch) {
  return {launch.is_relocatable ? "-rdc=true" : "-rdc=false"};
}

// From the records of the same program on a real GPU.
void add_measured_times(Profile& report, const Path& folder);

// The configuration that records a program in `folder`. Kernels with more instructions
// than `most_instructions` are only sampled; with 0 none is.
sim::Config recording(const profile::DeviceSpec& gpu, const Path& folder, double most_instructions);

}  // namespace tool
