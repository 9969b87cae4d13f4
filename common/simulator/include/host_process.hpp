// The process whose host code uses the simulated device. By default it is the simulator's own. A
// program that makes CUDA calls on behalf of another process replaces it.
#pragma once

#include <cstddef>

namespace sim {

class HostProcess {
 public:
  HostProcess() = default;
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  virtual ~HostProcess() = default;

  // Zeroed pages for pinned or managed memory, at an address that is never used again. Null if
  // there is no room.
  virtual std::byte* map(std::size_t bytes);
  virtual void discard(std::byte* start, std::size_t bytes);

  // Either side may be the process's pageable memory.
  virtual void copy(std::byte* target, const std::byte* source, std::size_t bytes);

  // How a call would pass this pointer to the process's own memory, which a kernel has been given.
  virtual const void* as_operand(const void* pointer) const { return pointer; }

  // The end of the calling thread's stack, given its end in this process.
  virtual const void* stack_end(const void* own) const { return own; }
};

}  // namespace sim
