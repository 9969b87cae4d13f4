#include "common/simulator/driver/resources.hpp"

#include <algorithm>

#include "common/simulator/interface/api_error.hpp"

namespace sim {
namespace {

std::string name_of(ObjectKind kind) {
  using Row = std::pair<ObjectKind, const char*>;
  static constexpr Row names[]{{ObjectKind::stream, "a stream"},
                               {ObjectKind::event, "an event"},
                               {ObjectKind::graph, "a graph"},
                               {ObjectKind::executable_graph, "an executable graph"},
                               {ObjectKind::texture, "a texture or surface object"},
                               {ObjectKind::registration, "a registration of host memory"},
                               {ObjectKind::array, "an array"},
                               {ObjectKind::blas_handle, "a cuBLAS handle"},
                               {ObjectKind::random_generator, "a cuRAND generator"}};
  return std::ranges::find(names, kind, &Row::first)->second;
}

}  // namespace

void* Resources::acquire(ObjectKind kind, void* handle) {
  acquire(handle, name_of(kind));
  return handle;
}

void Resources::mark_as_lent(const void* handle) {
  if (is_alive(handle)) alive_.at(handle).is_lent = true;
}

void Resources::require(ObjectKind kind, const void* handle) const {
  if (is_alive(handle)) return;
  const std::string name = name_of(kind);
  throw ApiError{cudaErrorInvalidResourceHandle,
                 "the" + name.substr(name.find(' ')) + " has been destroyed or never created"};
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
    if (resource.is_lent) continue;
    const auto [first, is_new] = period_by_origin.try_emplace(resource.origin, resource.period);
    if (first->second != resource.period) return &resource;
  }
  return nullptr;
}

}  // namespace sim
