// The runtime's functions that copy and set memory.
#include "common/simulator/api/copies.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>
#include <string>

#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/queue.hpp"
#include "common/simulator/runtime/races.hpp"

namespace sim {
namespace {

constexpr double bytes_per_microsecond = 10'000;

bool on_device(const void* pointer) {
  const Region* region = region_at(pointer);
  return region != nullptr && region->space == Space::device;
}

// Refuses a range that leaves its allocation, or that should be the device's and is pageable.
void check_range(const void* pointer, std::size_t bytes, bool for_device, const char* role) {
  const Region* region = region_at(pointer);
  if (region == nullptr) {
    if (!for_device && pointer != nullptr) return;
    throw Refusal{cudaErrorInvalidValue,
                  fmt::format("its {} is {}", role, pointer == nullptr ? "null" : "a host pointer"),
                  "host-pointer"};
  }
  if (region->freed) {
    throw Refusal{cudaErrorInvalidValue, fmt::format("its {} has been freed", role),
                  "use-after-free"};
  }
  if (!region->holds(static_cast<const char*>(pointer), bytes)) {
    throw Refusal{cudaErrorInvalidValue,
                  fmt::format("{} go past the end of {}, which has {}", counted(bytes, "byte"),
                              region->name, counted(region->size, "byte")),
                  "byte-count"};
  }
}

// Runs in the stream. Enters the range in its region's history, if it has one.
void touch(const void* pointer, std::size_t bytes, Mode mode) {
  Region* region = region_at(pointer);
  if (region == nullptr) return;
  const OperationInfo& operation = operation_at(now);
  if (region->freed) {
    return report({Severity::fatal, "use-after-free",
                   fmt::format("{} runs after {} is freed", operation.name, region->name),
                   operation.origin});
  }
  char* start = static_cast<char*>(const_cast<void*>(pointer));
  if (mode == Mode::write) {
    record_access(*region, start, bytes, mode, {});
    return;
  }
  // Sixteen bytes at a time leaves room for the padding in a struct.
  for (std::size_t done = 0; done < bytes; done += 16) {
    const bool written =
        record_access(*region, start + done, std::min<std::size_t>(16, bytes - done), mode, {});
    if (written || region->garbage_byte >= 0 || !first_time("uninitialised", {})) continue;
    report({Severity::hazard, "uninitialised",
            fmt::format("{} copies {}, which nothing has written", operation.name,
                        region->spell(start + done, 1)),
            operation.origin});
  }
}

// `keep` holds the source alive, where it is a snapshot.
Work copy_work(const char* function, void* target, const void* source, std::size_t bytes,
               const std::shared_ptr<std::string>& keep = {}) {
  return {function, current_trace(), [target, source, bytes, keep] {
            touch(source, bytes, Mode::read);
            touch(target, bytes, Mode::write);
            std::memmove(target, source, bytes);
            return static_cast<double>(bytes) / bytes_per_microsecond;
          }};
}

void check_direction(const void* target, const void* source, std::size_t bytes,
                     cudaMemcpyKind kind) {
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  check_range(target, bytes, to_device, "target");
  check_range(source, bytes, from_device, "source");
  if (kind == cudaMemcpyDefault) return;
  if ((on_device(target) && !to_device) || (on_device(source) && !from_device)) {
    report({Severity::hazard, "copy-direction",
            "a copy's cudaMemcpyKind says host where the pointer is a device pointer",
            current_trace()});
  }
}

void refuse_bare_symbol(const void* pointer) {
  const std::string problem = bare_symbol_problem(pointer);
  if (!problem.empty())
    throw Refusal{cudaErrorInvalidValue, "it is given " + problem, "symbol-address"};
}

void copy(const char* function, void* target, const void* source, std::size_t bytes,
          cudaMemcpyKind kind, cudaStream_t stream, bool synchronous) {
  refuse_bare_symbol(target);
  refuse_bare_symbol(source);
  enqueue_copy(function, target, source, bytes, kind, stream, synchronous);
}

void set(const char* function, void* target, int value, std::size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return;
  refuse_bare_symbol(target);
  check_range(target, bytes, true, "target");
  enqueue(stream, {function, current_trace(), [=] {
                     touch(target, bytes, Mode::write);
                     std::memset(target, value, bytes);
                     // Garbage that is written again is still garbage.
                     const Region& region = *region_at(target);
                     if (region.freed || region.garbage_byte != (value & 0xff)) return 0.0;
                     for (std::size_t i = 0; i < bytes; i += 4) {
                       region.history_of(static_cast<char*>(target) + i).write.initialised = 0;
                     }
                     return 0.0;
                   }});
}

void require_rows_to_fit(std::size_t width, std::size_t pitch) {
  if (width > pitch) throw Refusal{cudaErrorInvalidValue, "a row is wider than the pitch"};
}

}  // namespace

void enqueue_copy(const char* function, void* target, const void* source, std::size_t bytes,
                  cudaMemcpyKind kind, cudaStream_t stream, bool synchronous) {
  if (bytes == 0) return;
  check_direction(target, source, bytes, kind);
  if (on_device(target) != on_device(source)) {
    Copies& copies = on_device(target) ? counts.to_device : counts.to_host;
    copies = {copies.count + 1, copies.bytes + bytes, current_trace()};
  }
  // A copy from pageable memory returns once its source is staged, perhaps before it has landed.
  // One to pageable memory always waits, and one within the device never does.
  const bool captured = capture_of(stream) != nullptr;
  for (const void* side : {source, static_cast<const void*>(target)}) {
    const bool on_stack = side > __builtin_frame_address(0);
    if (captured && on_stack) capture_of(stream)->locals[side] = current_trace();
  }
  if (region_at(source) == nullptr && on_device(target) && !captured) {
    if (synchronous) finish(end_of(stream));
    return enqueue_write(function, target, source, bytes, stream);
  }
  const Frontier done = enqueue(stream, copy_work(function, target, source, bytes));
  const bool pageable = region_at(target) == nullptr || region_at(source) == nullptr;
  if (pageable || (synchronous && !(on_device(target) && on_device(source)))) finish(done);
}

void enqueue_write(const char* function, void* target, const void* source, std::size_t bytes,
                   cudaStream_t stream) {
  check_range(target, bytes, true, "target");
  const auto snapshot = std::make_shared<std::string>(static_cast<const char*>(source), bytes);
  enqueue(stream, copy_work(function, target, snapshot->data(), bytes, snapshot));
}

}  // namespace sim

using namespace sim;

cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return api(__func__, [&] { copy("cudaMemcpy", target, source, bytes, kind, nullptr, true); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  return api(__func__,
             [&] { copy("cudaMemcpyAsync", target, source, bytes, kind, stream, false); });
}

cudaError_t cudaMemset(void* target, int value, std::size_t bytes) {
  return api(__func__, [&] { set("cudaMemset", target, value, bytes, nullptr); });
}

cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream) {
  return api(__func__, [&] { set("cudaMemsetAsync", target, value, bytes, stream); });
}

// The functions for pitched memory go row by row.

cudaError_t cudaMemset2DAsync(void* target, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  return api(__func__, [&] {
    require_rows_to_fit(width, pitch);
    for (std::size_t row = 0; row < height; ++row) {
      set("cudaMemset2D", static_cast<char*>(target) + row * pitch, value, width, stream);
    }
  });
}

cudaError_t cudaMemset2D(void* target, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
  return cudaMemset2DAsync(target, pitch, value, width, height, nullptr);
}

cudaError_t cudaMemcpy2DAsync(void* target, std::size_t target_pitch, const void* source,
                              std::size_t source_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return api(__func__, [&] {
    require_rows_to_fit(width, std::min(target_pitch, source_pitch));
    for (std::size_t row = 0; row < height; ++row) {
      copy("cudaMemcpy2D", static_cast<char*>(target) + row * target_pitch,
           static_cast<const char*>(source) + row * source_pitch, width, kind, stream, false);
    }
  });
}

cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t width, std::size_t height,
                         cudaMemcpyKind kind) {
  const cudaError_t error =
      cudaMemcpy2DAsync(target, target_pitch, source, source_pitch, width, height, kind, nullptr);
  const bool waits = error == cudaSuccess && !(on_device(target) && on_device(source));
  return waits ? cudaStreamSynchronize(nullptr) : error;
}
