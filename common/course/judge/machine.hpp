// What this machine can check: whether it has a GPU that works, and compute-sanitizer.
#pragma once

#include <string>

#include "common/course/judge/catalog.hpp"

namespace tool {

struct Machine {
  bool gpu_works = false;
  bool gpu_is_faulty = false;  // there is one, or a driver for one, and it does not work
  std::string gpu_name;
  std::string gpu_id;
  std::string gpu_architecture;
  std::string driver_version;  // the newest CUDA that the driver can run
  std::string problem;         // why the GPU cannot be used
  std::string fix;
  std::string architecture;  // to build for
  Path sanitizer;
};

Machine examine_machine(const Toolchain& tools);

// For --gpu. Throws unless the GPU works.
Machine machine_with_gpu(const Toolchain& tools);

// As examine_machine(), from what gpu_probe printed.
Machine interpret_probe(const std::string& output, const Toolchain& tools);

// Timed work has the GPU to itself, across all the graders on this machine.
class GpuLock {
 public:
  enum class Use { shared, exclusive };
  // Sharers may keep coming. After `patience`, an exclusive user makes new ones wait.
  GpuLock(const Machine& machine, Use use,
          std::chrono::seconds patience = std::chrono::seconds(20));
  GpuLock(const GpuLock&) = delete;
  GpuLock& operator=(const GpuLock&) = delete;
  ~GpuLock();

  static Path file_for(const Machine& machine);

 private:
  int file_;
};

}  // namespace tool
