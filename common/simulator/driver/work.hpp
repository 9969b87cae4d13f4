// A command that has been checked, and is ready to run in a stream or a graph.
#pragma once

#include "common/simulator/include/observer.hpp"
#include "common/simulator/interface/driver.hpp"

namespace sim {

struct Work {
  Operation operation = {};
  // Returns the virtual microseconds that it took. An event's record or wait has none.
  std::function<double(const Operation&)> run = {};
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::shared_ptr<void> keeps = {};  // something that must last until it has run
};

// The operation of the runtime function that is being called.
inline Operation operation_of(std::string name, const void* target = nullptr,
                              Operation::Kind kind = Operation::Kind::other) {
  return {
      .name = std::move(name), .origin = host_trace(), .target = address_of(target), .kind = kind};
}

// These throw an ApiError. The first chooses among the rest.
Work work_of(Device& device, const Command& command);
Work kernel_work(Device& device, const KernelLaunch& launch);
Work copy_work(Device& device, const Copy& copy);
Work fill_work(Device& device, const Fill& fill);
Work random_work(Device& device, RandomNumbers numbers);
Work library_work(Device& device, const LibraryCall& call);
Work host_work(Device& device, const HostFunction& function);

// For stream-ordered memory.
Work allocation_work(Device& device, const char* name, const Region& region);
Work release_work(Device& device, const char* name, Region& region);

// These queue the work, and wait for it where the real runtime would.
void enqueue_copy(Device& device, const Copy& copy, cudaStream_t stream, bool is_synchronous);
void enqueue_fill(Device& device, const Fill& fill, cudaStream_t stream, bool is_synchronous);

}  // namespace sim
