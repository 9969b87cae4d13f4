// Allocates and frees memory.
#include <fmt/format.h>

#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

Region& new_region(Device& device, const char* function, Space space, std::size_t bytes) {
  Memory& memory = device.context.memory;
  const bool fits = bytes <= device.free_bytes();
  Region* region =
      fits ? memory.allocate(space, bytes, fmt::format("the buffer from {}", function)) : nullptr;
  if (region == nullptr && fits && memory.only_reserves())
    throw Unsupported{"room to reserve so much memory"};
  refuse_negative_size(bytes, cudaErrorMemoryAllocation);
  if (region == nullptr)
    throw ApiError{cudaErrorMemoryAllocation, fmt::format("{} bytes is more than is free", bytes)};
  region->origin = host_trace();
  device.resources.acquire(as_pointer(region->start), counted(bytes, "byte") + " of memory");
  device.tell<&Observer::on_allocate>(*region);
  return *region;
}

Region& take_back(Device& device, void* pointer, bool is_pinned) {
  Region* region = device.region_at(pointer);
  if (region != nullptr && region->is_registered) region = nullptr;
  if (region != nullptr && (region->space == Space::pinned) != is_pinned) {
    throw ApiError{cudaErrorInvalidValue,
                   "pinned memory goes to cudaFreeHost, the rest to cudaFree"};
  }
  Resources& resources = device.resources;
  if (region != nullptr && !region->freed && region->is_described && !resources.is_alive(pointer)) {
    throw ApiError{cudaErrorInvalidValue,
                   fmt::format("this code did not allocate {}", region->name), Code::foreign_free};
  }
  if (region == nullptr || !resources.relinquish(pointer))
    throw ApiError{cudaErrorInvalidValue, "the pointer was not allocated, or is freed already"};
  region->disposal = host_trace();
  return *region;
}

}  // namespace

void* Driver::allocate(const char* function, Space space, std::size_t bytes,
                       OptionalStream stream) {
  if (!stream) device_.captures.refuse_unless_relaxed();
  Region* region = bytes == 0 ? nullptr : &new_region(device_, function, space, bytes);
  if (region != nullptr) region->is_stream_ordered = stream.has_value();
  // The memory is ready at once here, but the stream still has to be waited for.
  if (stream && !device_.capture_of(*stream))
    device_.enqueue(*stream, {operation_of(function), [](const Operation&) { return 0.0; }});
  return region == nullptr ? nullptr : as_pointer(region->start);
}

void Driver::free(void* pointer, bool is_pinned, OptionalStream stream) {
  if (pointer == nullptr) return;
  if (!stream) device_.captures.refuse_unless_relaxed();
  Region& region = take_back(device_, pointer, is_pinned);
  if (!stream) {
    if (!region.is_stream_ordered) device_.queue.finish_everything();
    return device_.release(region);
  }
  if (device_.capture_of(*stream)) return;  // the graph owns it now, and uses it at every launch
  const auto release = [&device = device_, &region](const Operation&) {
    device.release(region);
    return 0.0;
  };
  device_.enqueue(*stream, {operation_of("cudaFreeAsync"), release});
}

std::optional<Space> Driver::space_at(const void* pointer) {
  const Region* region = device_.region_at(pointer);
  return region == nullptr ? std::nullopt : std::optional(region->space);
}

}  // namespace sim
