#include "common/simulator/driver/device.hpp"

#include <cuda.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <cstdio>

#include "common/simulator/engine/warp.hpp"
#include "common/simulator/include/wording.hpp"

namespace sim {
namespace {

constexpr std::uint64_t work_of_call = 2000;

void print(const Diagnostic& diagnostic) {
  fmt::print(stderr, "simulator: {}: {}\n", spelling_of(diagnostic.code), message_of(diagnostic));
}

// By its prefix: cuInit is of the driver's API, and cudaMalloc is not.
bool is_of_driver_api(std::string_view function) {
  return function.starts_with("cu") && std::isupper(function[2]) != 0;
}

// The driver's API has names of its own for the errors.
const char* error_name(std::string_view function, cudaError_t error) {
  const char* name = nullptr;
  if (is_of_driver_api(function)) cuGetErrorName(static_cast<CUresult>(error), &name);
  return name != nullptr ? name : cudaGetErrorName(error);
}

}  // namespace

Device::Device(const Config& config)
    : card(card_for(config)),
      reporter(print),
      registry(context, config),
      card_follows_code(config.card_follows_code) {
  context.random.seed(config.seed);
  // The checks need memory too, and so does the rest of the machine.
  const std::size_t physical =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  card.memory_bytes = std::min(card.memory_bytes, physical / 3);
}

bool Device::afford(std::uint64_t work) {
  for (LaunchPolicy* policy : policies) {
    if (!policy->allows(work)) return false;
  }
  context.spend(work);
  return true;
}

std::size_t Device::free_bytes() const {
  return card.memory_bytes - std::min(context.memory.bytes_in_use(), card.memory_bytes);
}

void Device::release(Region& region) {
  tell<&Observer::on_free>(region);
  context.memory.release(region);
}

StreamOrder& Device::stream_order() {
  if (installed_stream_order == nullptr)
    installed_stream_order = &install<StreamOrder>(queue, reporter);
  return *installed_stream_order;
}

FixedTrace Device::fixed_trace() const {
  return context.running != nullptr ? context.running->fixed_trace() : fixed_host_trace();
}

void Device::exit_unsupported(const Unsupported& unsupported) {
  const ReentrancyGuard guard;
  report({Severity::unsupported, Code::unsupported, unsupported.what,
          unsupported.where.empty() ? host_trace() : unsupported.where});
  std::fflush(nullptr);
  std::_Exit(2);
}

VectorClock Device::enqueue(cudaStream_t stream, Work work, const VectorClock& after) {
  if (work.type != cudaGraphNodeTypeKernel) context.progress.repeats = 0;
  const Queue::Stream& own = queue.stream(stream);
  captures.refuse_wait_for(own);
  return queue.enqueue(own, std::move(work), after);
}

VectorClock Device::end_of(cudaStream_t stream) {
  const Queue::Stream& own = queue.stream(stream);
  captures.refuse_wait_for(own);
  return queue.end_of(own);
}

// As under compute-sanitizer, a failed call is a hazard even if the program ignores it.
cudaError_t Driver::call(const char* name, sys::Callback body, bool uses_device) {
  const ReentrancyGuard guard;
  device_.tell<&Observer::on_call>(std::string_view(name));
  device_.queue.count_call();
  ++device_.context.progress.calls;
  device_.context.spend(work_of_call);
  if (!is_of_driver_api(name)) {
    device_.has_started_runtime = true;
    device_.has_used_context |= uses_device;
  }
  cudaError_t error = cudaSuccess;
  try {
    refuse_if(uses_device && is_in_host_function, "a host function or a callback may not call CUDA",
              cudaErrorNotPermitted);
    if (!uses_device || device_.queue.sticky_error == cudaSuccess) body();
    if (uses_device) error = device_.queue.sticky_error;
  } catch (const ApiError& failure) {
    const bool at_call = failure.where.empty();
    // A program may well ask for too much memory, and then make do with less.
    device_.report(
        {failure.error == cudaErrorMemoryAllocation ? Severity::remark : Severity::hazard,
         failure.code,
         at_call ? fmt::format("{} fails with {}, because {}", name,
                               error_name(name, failure.error), failure.reason)
                 : failure.reason,
         at_call ? host_trace() : failure.where, failure.others});
    error = failure.error;
  } catch (const HarmlessError& failure) {
    error = failure.error;
  } catch (const Unsupported& unsupported) {
    device_.exit_unsupported(unsupported);
  } catch (const ptx::Error& failure) {
    device_.exit_unsupported({std::string("this PTX: ") + failure.what()});
  }
  if (error != cudaSuccess && error != cudaErrorNotReady) last_error = error;
  const auto [start, end] = device_.context.memory.host_bounds();
  device_.host_filter = {{start, end}, device_.captures.is_any_active()};
  return error;
}

void Driver::exit_unsupported(const char* feature) { device_.exit_unsupported({feature}); }

bool Driver::spend(std::uint64_t work, bool is_optional) {
  if (is_optional) return device_.afford(work);
  device_.context.spend(work);
  return true;
}

DeviceInfo Driver::info() {
  return {device_.card,        device_.free_bytes(),        device_.queue.sticky_error,
          device_.resets,      device_.context.heap.bytes,  device_.context.heap.has_been_used,
          device_.stack_bytes, device_.has_started_runtime, device_.has_used_context};
}

void Driver::set_heap_size(std::size_t bytes) {
  device_.context.heap.bytes = std::min(bytes, device_.card.memory_bytes);
}

void Driver::set_stack_size(std::size_t bytes) { device_.stack_bytes = bytes; }

}  // namespace sim
