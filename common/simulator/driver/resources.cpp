#include "common/simulator/driver/resources.hpp"

#include "common/simulator/driver/api_error.hpp"

namespace sim {

void Resources::require(const void* handle, const char* noun) const {
  if (is_alive(handle)) return;
  throw ApiError{cudaErrorInvalidResourceHandle,
                 std::string("the ") + noun + " has been destroyed or never created"};
}

const Resources::Resource* Resources::from_earlier_period() const {
  for (const auto& [handle, resource] : alive_) {
    if (resource.period != period_) return &resource;
  }
  return nullptr;
}

const Resources::Resource* Resources::piling_up() const {
  std::map<Trace, std::uint64_t> period_by_origin;
  for (const auto& [handle, resource] : alive_) {
    const auto [first, is_new] = period_by_origin.try_emplace(resource.origin, resource.period);
    if (first->second != resource.period) return &resource;
  }
  return nullptr;
}

}  // namespace sim
