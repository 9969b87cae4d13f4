#include "common/simulator/runtime/report.hpp"

#include <execinfo.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

#include "common/simulator/include/sim/device.hpp"
#include "common/simulator/runtime/memory.hpp"
#include "common/simulator/runtime/traffic.hpp"

namespace sim {
namespace {

SIM_STATE std::function<void(const Hazard&)> handler;
SIM_STATE std::set<std::pair<Place, std::string_view>> reported;
SIM_STATE Watchlist to_watch;

}  // namespace

SIM_STATE Activity counts;
std::uint64_t period = 0;

FixedTrace fixed_trace() {
  std::array<void*, FixedTrace().size()> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  FixedTrace trace{};
  for (int i = 0, kept = 0; i < depth; ++i) {
    const bool in_program = frames[i] >= &__executable_start && frames[i] < &_end;
    if (in_program) trace[kept++] = call_before(frames[i]);
  }
  return trace;
}

Trace current_trace() {
  const FixedTrace trace = fixed_trace();
  return {trace.begin(), std::ranges::find(trace, 0)};
}

bool first_time(std::string_view kind, Place place) {
  return reported.insert({place, kind}).second;
}

void report(const Hazard& hazard) {
  if (handler) {
    handler(hazard);
  } else {
    fmt::print(stderr, "simulator: {}: {}\n", hazard.kind, hazard.text);
  }
}

void unsupported(const char* what) {
  report({Severity::unsupported, "unsupported", what, current_trace()});
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void on_hazard(std::function<void(const Hazard&)> new_handler) { handler = std::move(new_handler); }

void watch(Watchlist list) { to_watch = std::move(list); }

void restart(bool count_access_sites) {
  ++period;
  reported.clear();
  counts = {};
  for (const float input : to_watch.inputs) counts.readers[input] = {};
  for (const void* output : to_watch.outputs) counts.writers[output] = {};
  to_watch = {};
  for (Region* region : live_regions()) region->use = {};
  restart_traffic(count_access_sites);
}

Activity activity() {
  Activity result = counts;
  for (const Region* region : live_regions()) result.buffers[region->name] = region->use;
  result.sites = access_sites();
  return result;
}

}  // namespace sim
