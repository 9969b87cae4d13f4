#include "common/simulator/api/resources.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/report.hpp"

namespace sim {
namespace {

struct Resource {
  std::string what;
  Trace origin;
  std::uint64_t period;
};

SIM_STATE std::map<const void*, Resource> alive;

}  // namespace

void acquire(const void* handle, std::string what) {
  alive[handle] = {std::move(what), current_trace(), period};
}

bool relinquish(const void* handle) { return alive.erase(handle) != 0; }

bool is_alive(const void* handle) { return alive.contains(handle); }

void require_alive(const void* handle, const char* noun) {
  if (is_alive(handle)) return;
  throw Refusal{cudaErrorInvalidResourceHandle,
                fmt::format("the {} has been destroyed or never created", noun)};
}

void check_reset() {
  for (const auto& [handle, resource] : alive) {
    if (resource.period == period) continue;
    return report(
        {Severity::fatal, "device-reset",
         fmt::format("cudaDeviceReset destroys {} that was made before this call", resource.what),
         current_trace()});
  }
}

void check_leaks() {
  std::map<Trace, std::uint64_t> period_by_origin;
  for (const auto& [handle, resource] : alive) {
    const auto [first, is_new] = period_by_origin.try_emplace(resource.origin, resource.period);
    if (first->second == resource.period) continue;
    return report({Severity::hazard, "leak",
                   fmt::format("every call makes {} here, and never gives it back", resource.what),
                   resource.origin});
  }
}

}  // namespace sim
