// What every function of the runtime starts from.
#pragma once

#include <map>
#include <span>

#include "common/simulator/interface/driver.hpp"

namespace sim {

// This and submit() are inlined, since most calls take a backtrace, and each frame adds to its
// cost.
[[gnu::always_inline]] inline cudaError_t api(const char* name, sys::Callback body = [] {}) {
  return driver().call(name, body);
}

// For a function that works even after a kernel has failed.
inline cudaError_t api_without_device(const char* name, sys::Callback body) {
  return driver().call(name, body, /*uses_device=*/false);
}

// What a pointer argument points to.
template <typename T>
T& given(T* pointer) {
  refuse_if(pointer == nullptr, "it is given a null pointer");
  return *pointer;
}

template <typename T>
std::span<T> given(T* first, std::size_t count) {
  return {count == 0 ? first : &given(first), count};
}

// For a result that the caller may do without.
template <typename T>
void give_if_asked(T* result, const std::type_identity_t<T>& value) {
  if (result != nullptr) *result = value;
}

inline void require_flags(unsigned long long flags, unsigned long long allowed) {
  refuse_if((flags & ~allowed) != 0, "its flags are not valid");
}

template <typename Enum>
void require_between(Enum value, Enum first, Enum last, const char* reason) {
  refuse_if(value < first || value > last, reason);
}

// The one T of the process, which cudaDeviceReset makes anew. It holds settings that change nothing
// here, and are only there to be asked for. A global's destructor may use it, so it is not
// destroyed.
template <typename T>
T& until_reset() {
  static auto& kept = *new std::pair<std::uint64_t, T>();
  auto& [resets, state] = kept;
  if (std::exchange(resets, driver().info().resets) != driver().info().resets) state = {};
  return state;
}

template <typename Handle>
void create(Handle* handle, const NewObject& object) {
  Handle& result = given(handle);
  result = static_cast<Handle>(driver().create(object));
}

inline cudaError_t destroy(const char* name, ObjectKind kind, void* handle) {
  return api(name, [&] { driver().destroy(kind, handle); });
}

[[gnu::always_inline]] inline cudaError_t submit(const char* name, OptionalStream stream,
                                                 Command command) {
  return api(name, [&] { driver().submit(stream, std::move(command)); });
}

// These turn what the runtime is given into plain data, and may throw an ApiError.
KernelLaunch with_arguments(KernelLaunch launch, void** arguments);
Copy copy_of(const char* function, const cudaMemcpy3DParms& parameters);
// The variable takes the place of that side's start.
Copy with_symbol(Copy copy, Pitched Copy::* side, std::size_t offset);
// Adds what the attribute says to the launch, if that is more than a hint.
void apply_attribute(KernelLaunch& launch, cudaLaunchAttributeID id,
                     const cudaLaunchAttributeValue& value);
cudaDeviceProp properties_of(int device);
int attribute_of(int device, cudaDeviceAttr attribute);
void require_clusters();
void check_attribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value);

// These drop what is remembered of memory that has been freed.
void forget_advice(const void* start);
void return_to_pool(const void* start);

// CUDA 13 gave many functions a parameter for the data on a graph's edges.
#if CUDART_VERSION >= 13000
#define SIM_EDGE_DATA(qualifier) qualifier cudaGraphEdgeData *edge_data,
#else
#define SIM_EDGE_DATA(qualifier)
inline constexpr cudaGraphEdgeData* edge_data = nullptr;
#endif
void require_plain_edges(const cudaGraphEdgeData* edges, std::size_t count);
Nodes node_list(const cudaGraphNode_t* first, std::size_t count);

}  // namespace sim
