// What every function of the runtime starts from.
#pragma once

#include <span>

#include "common/simulator/interface/driver.hpp"

namespace sim {

// This and submit() are inlined, since most calls take a backtrace, and each frame adds to its
// cost.
[[gnu::always_inline]] inline cudaError_t api(
    const char* name, const std::function<void()>& body = [] {}) {
  return driver().call(name, body);
}

template <typename Handle>
cudaError_t create(const char* name, Handle* handle, const NewObject& object) {
  return api(name, [&] { *handle = static_cast<Handle>(driver().create(object)); });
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
const Image& image_in(cudaArray_const_t array);

}  // namespace sim
