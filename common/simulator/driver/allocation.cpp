// Allocates and frees memory.
#include <fmt/format.h>

#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

Region& take_back(Device& device, void* pointer, bool is_pinned) {
  Region* region = device.region_at(pointer);
  refuse_if(device.resources.is_alive(ObjectKind::array, pointer),
            "a cudaArray must be freed with cudaFreeArray");
  if (region != nullptr && region->is_registered) region = nullptr;
  if (region != nullptr && (region->space == Space::pinned) != is_pinned) {
    throw ApiError{cudaErrorInvalidValue,
                   "pinned memory must be freed with cudaFreeHost, and other memory with cudaFree"};
  }
  Resources& resources = device.resources;
  if (region != nullptr && !region->freed && region->is_described && !resources.is_alive(pointer)) {
    throw ApiError{cudaErrorInvalidValue,
                   fmt::format("this code did not allocate {}", region->name), Code::foreign_free};
  }
  refuse_if(region == nullptr || !resources.relinquish(pointer),
            "the pointer was not allocated, or is freed already");
  region->disposal = host_trace();
  return *region;
}

// A graph's memory keeps its place for the next launch, but not its contents.
void end_life(Device& device, Region& region, const Operation* release) {
  if (region.is_stream_ordered) device.stream_order().end_life(region, release);
  if (!device.graph_memory.find(as_pointer(region.start))) return device.release(region);
  if (release != nullptr) region.disposal = release->origin;
  device.tell<&Observer::on_free>(region);
}

}  // namespace

Region& Device::allocate(const char* function, Space space, std::size_t bytes) {
  Memory& memory = context.memory;
  const bool fits = bytes <= free_bytes();
  Region* region =
      fits ? memory.allocate(space, bytes, fmt::format("the buffer from {}", function)) : nullptr;
  if (region == nullptr && fits && memory.only_reserves())
    throw Unsupported{"reserving this much memory"};
  refuse_negative_size(bytes, cudaErrorMemoryAllocation);
  if (region == nullptr)
    throw ApiError{cudaErrorMemoryAllocation,
                   fmt::format("{} bytes is more than the free memory", bytes)};
  region->origin = host_trace();
  tell<&Observer::on_allocate>(*region);
  return *region;
}

Work allocation_work(Device& device, const char* name, const Region& region) {
  const auto run = [&order = device.stream_order(), &region](const Operation& operation) {
    order.begin_life(region, operation);
    return 0.0;
  };
  return {operation_of(name), run, cudaGraphNodeTypeMemAlloc};
}

Work release_work(Device& device, const char* name, Region& region) {
  const auto run = [&device, &region](const Operation& operation) {
    end_life(device, region, &operation);
    return 0.0;
  };
  return {operation_of(name), run, cudaGraphNodeTypeMemFree};
}

void* Driver::allocate(const char* function, Space space, std::size_t bytes,
                       OptionalStream stream) {
  if (stream && device_.capture_of(*stream)) {
    if (bytes == 0) return nullptr;
    const auto& added = device_.capture_of(*stream)->add(device_, *stream, Allocation{bytes});
    return std::get<Allocation>(added.command).start;
  }
  device_.captures.refuse_unless_relaxed();
  if (bytes == 0) return nullptr;
  Region& region = device_.allocate(function, space, bytes);
  region.is_stream_ordered = stream.has_value();
  if (stream) device_.enqueue(*stream, allocation_work(device_, function, region));
  device_.resources.acquire(region);
  return as_pointer(region.start);
}

void Driver::free(void* pointer, bool is_pinned, OptionalStream stream) {
  if (stream && device_.capture_of(*stream)) {
    if (pointer != nullptr)
      device_.capture_of(*stream)->add(device_, *stream, Deallocation{pointer});
    return;
  }
  device_.captures.refuse_unless_relaxed();
  if (pointer == nullptr) return;
  Region& region = take_back(device_, pointer, is_pinned);
  if (stream) {
    Work work = release_work(device_, "cudaFreeAsync", region);
    work.keeps = device_.graph_memory.find(pointer);
    return void(device_.enqueue(*stream, std::move(work)));
  }
  if (!region.is_stream_ordered) device_.queue.finish_everything();
  end_life(device_, region, nullptr);
}

std::optional<MemoryInfo> Driver::memory_at(const void* pointer) {
  const Region* region = device_.region_at(pointer);
  if (region == nullptr || region->freed) return std::nullopt;
  return MemoryInfo{region->space, {region->start, region->start + region->size}};
}

}  // namespace sim
