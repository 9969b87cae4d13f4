#include "common/simulator/driver/resources.hpp"

#include <algorithm>

#include "common/simulator/interface/api_error.hpp"

namespace sim {
namespace {

struct KindOfObject {
  ObjectKind kind;
  std::string_view name;
  cudaError_t error = cudaErrorInvalidResourceHandle;  // for a bad handle
};

const KindOfObject& row_of(ObjectKind kind) {
  static constexpr KindOfObject rows[]{
      {ObjectKind::stream, "a stream"},
      {ObjectKind::event, "an event"},
      {ObjectKind::graph, "a graph", cudaErrorInvalidValue},
      {ObjectKind::executable_graph, "an executable graph", cudaErrorInvalidValue},
      {ObjectKind::texture, "a texture or surface object"},
      {ObjectKind::registration, "a registration of host memory"},
      {ObjectKind::array, "an array"},
      {ObjectKind::memory, "a buffer"},
      {ObjectKind::pool, "a memory pool", cudaErrorInvalidValue},
      {ObjectKind::mipmap, "a mipmap"},
      {ObjectKind::blas_handle, "a cuBLAS handle"},
      {ObjectKind::random_generator, "a cuRAND generator"}};
  return *std::ranges::find(rows, kind, &KindOfObject::kind);
}

}  // namespace

void* Resources::acquire(ObjectKind kind, void* handle) {
  alive_[handle] = {kind, std::string(row_of(kind).name), host_trace(), period_};
  return handle;
}

void Resources::mark_as_lent(const void* handle) {
  if (is_alive(ObjectKind::memory, handle)) alive_.at(handle).is_lent = true;
}

void Resources::acquire(const Region& memory) {
  alive_[as_pointer(memory.start)] = {
      ObjectKind::memory, counted(memory.size, "byte") + " of memory", memory.origin, period_};
}

bool Resources::is_alive(ObjectKind kind, const void* handle) const {
  const auto found = alive_.find(handle);
  return found != alive_.end() && found->second.kind == kind;
}

void Resources::require(ObjectKind kind, const void* handle) const {
  if (is_alive(kind, handle)) return;
  const std::string name(row_of(kind).name);
  throw ApiError{row_of(kind).error,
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
