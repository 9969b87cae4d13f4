// Lets the simulator use the runner's memory as the host's.
#pragma once

#include <cstring>

#include "common/grading/remote/operands.hpp"
#include "common/grading/remote/shared_memory.hpp"
#include "common/simulator/include/host_process.hpp"

namespace grading {

class RunnerProcess : public sim::HostProcess {
 public:
  std::byte* map(std::size_t bytes) override { return remote::allocate_pages(bytes); }
  void discard(std::byte* start, std::size_t /*bytes*/) override { remote::free_pages(start); }

  void copy(std::byte* target, const std::byte* source, std::size_t bytes) override {
    std::vector<std::byte> between(remote::is_foreign(target) && remote::is_foreign(source) ? bytes
                                                                                            : 0);
    if (remote::is_foreign(source))
      remote::read_runner(between.empty() ? target : between.data(), source, bytes);
    if (remote::is_foreign(target))
      remote::write_runner(target, between.empty() ? source : between.data(), bytes);
    if (!remote::is_foreign(target) && !remote::is_foreign(source))
      HostProcess::copy(target, source, bytes);
  }

  const void* as_operand(const void* pointer) const override {
    return remote::is_started() ? remote::as_foreign(pointer) : pointer;
  }

  const void* stack_end(const void* own) const override {
    return remote::is_started() ? remote::as_foreign(remote::stack_end()) : own;
  }
};

}  // namespace grading
