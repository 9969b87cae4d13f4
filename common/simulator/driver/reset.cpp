// cudaDeviceReset: destroys all that the program has made, so that a later use of it is seen.
#include <fmt/format.h>

#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

void destroy_everything(Device& device) {
  const Trace here = host_trace();
  for (const auto& [handle, resource] : device.resources.all()) {
    if (resource.kind == ObjectKind::stream)
      device.queue.stream(static_cast<cudaStream_t>(const_cast<void*>(handle))).is_destroyed = true;
    if (resource.kind != ObjectKind::memory && resource.kind != ObjectKind::registration) continue;
    Region& region = *device.region_at(handle);
    region.disposal = here;
    device.release(region);
  }
  for (Texture& texture : device.context.textures) texture.is_destroyed = true;
  device.resources = {};
  device.captures = {};
  device.registry.reset();
  device.context.heap = {};
  device.stack_bytes = default_stack_bytes;
  ++device.resets;
}

}  // namespace

// It makes its own call, since it must clear an error after which no other call's body is run.
cudaError_t Driver::reset() {
  const auto body = [&] {
    device_.queue.finish_everything();
    device_.queue.sticky_error = cudaSuccess;
    const auto* older = device_.resources.from_earlier_period();
    if (older == nullptr) return destroy_everything(device_);
    device_.report(
        {Severity::fatal, Code::device_reset,
         fmt::format("cudaDeviceReset destroys {} that was made before this call", older->what),
         host_trace()});
    device_.resources = {};
  };
  return call("cudaDeviceReset", body, /*uses_device=*/false);
}

}  // namespace sim
