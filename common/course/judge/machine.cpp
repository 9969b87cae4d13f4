#include "common/course/judge/machine.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <system_error>
#include <thread>

namespace tool {
namespace {

using Facts = std::map<std::string, std::string>;

std::string version_text(const std::string& number) {
  const int version = number.empty() ? 0 : std::stoi(number);
  return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void diagnose(Machine& machine, Facts& facts, bool nvcc_knows_card) {
  const std::string& error = facts["error"];
  const std::string toolkit = version_text(facts["runtime"]);
  const std::string reinstall = "run ./workbook setup --cuda ";
  machine.gpu_is_faulty = true;
  if (machine.driver_version.empty() && !toolkit.empty()) {
    machine.gpu_is_faulty = false;
    machine.problem = "there is no NVIDIA driver";
    machine.fix =
        "If this machine has an NVIDIA card, install its driver (under WSL2, in Windows only).";
  } else if (error == "cudaErrorNoDevice") {
    machine.gpu_is_faulty = false;
    machine.problem = "the driver sees no GPU";
    machine.fix = "Check CUDA_VISIBLE_DEVICES. On a cluster or in Colab, ask for a GPU.";
  } else if (error == "cudaErrorInsufficientDriver" || error == "cudaErrorUnsupportedPtxVersion") {
    machine.problem = fmt::format("the driver runs CUDA up to {}, and the toolkit is {}",
                                  machine.driver_version, toolkit);
    // Any driver for 12.x runs what 12.4, the oldest toolkit that will do, has built for its card.
    const int driver = std::stoi(facts["driver"]);
    machine.fix = driver < 12'000 ? "Update the driver: the workbook needs CUDA 12."
                                  : "Update the driver, or " + reinstall +
                                        (driver >= 13'000   ? "13.0."
                                         : driver >= 12'080 ? "12.8."
                                                            : "12.4.");
  } else if (error == "cudaErrorNoKernelImageForDevice" && !nvcc_knows_card) {
    machine.problem = fmt::format("CUDA {} cannot build for this card (sm_{})", toolkit,
                                  machine.gpu_architecture);
    machine.fix = "For a card older than sm_75, " + reinstall + "12.4.";
  } else if (error == "cudaErrorNoKernelImageForDevice") {
    machine.problem = "the workbook was built for another card";
    machine.fix = "Delete the build folder, and run ./workbook again on this machine.";
  } else if (error == "cudaErrorMemoryAllocation" || error == "cudaErrorDevicesUnavailable") {
    machine.problem = "another program is using the GPU or its memory";
    machine.fix = "nvidia-smi lists the programs that are using it.";
  } else {
    machine.problem =
        "a test kernel fails (" + (error.empty() ? "it crashed or hung" : error) + ")";
    machine.fix = "See whether nvidia-smi works. After a driver update, restart the machine.";
  }
}

// A record lock on the lock file, which flock ignores, says that someone is tired of waiting.
void raise_flag(int file) {
  struct flock flag{};
  flag.l_type = F_RDLCK;
  fcntl(file, F_OFD_SETLK, &flag);
}

bool is_flagged(int file) {
  struct flock query{};
  query.l_type = F_WRLCK;
  return fcntl(file, F_OFD_GETLK, &query) == 0 && query.l_type != F_UNLCK;
}

}  // namespace

Machine interpret_probe(const std::string& output, const Toolchain& tools) {
  Facts facts;
  for (const std::string& line : sys::lines_of(output)) {
    const std::size_t space = line.find(' ');
    facts[line.substr(0, space)] = line.substr(space + 1);
  }
  Machine machine;
  machine.gpu_works = facts.contains("launched");
  machine.gpu_name = facts["name"];
  machine.gpu_id = facts["id"];
  machine.gpu_architecture = facts["architecture"];
  machine.driver_version = version_text(facts["driver"]);
  // Real code for the card, where possible: a driver cannot compile PTX that is newer than itself.
  const bool nvcc_knows_card =
      std::ranges::count(tools.architectures, machine.gpu_architecture) > 0;
  machine.architecture = nvcc_knows_card ? machine.gpu_architecture : tools.architecture;
  if (!machine.gpu_works) diagnose(machine, facts, nvcc_knows_card);
  return machine;
}

Machine machine_with_gpu(const Toolchain& tools) {
  Machine machine = examine_machine(tools);
  if (!machine.gpu_works) throw std::runtime_error("--gpu needs a GPU, but " + machine.problem);
  return machine;
}

Machine examine_machine(const Toolchain& tools) {
  Machine machine = interpret_probe(sys::run({tools.gpu_probe}).output, tools);
  if (machine.gpu_works) machine.sanitizer = toolkit_program(tools, "compute-sanitizer");
  return machine;
}

Path GpuLock::file_for(const Machine& machine) {
  return "/tmp/cuda-workbook-" + machine.gpu_id + ".lock";
}

GpuLock::GpuLock(const Machine& machine, Use use, std::chrono::seconds patience) {
  // Another user may own the file, and /tmp refuses O_CREAT on such a file.
  const std::string path = file_for(machine);
  file_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
  if (file_ < 0) {
    file_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0444);
    if (file_ < 0) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
    fchmod(file_, 0444);
  }
  const auto impatient_from = std::chrono::steady_clock::now() + patience;
  const auto take = [&] {
    if (use == Use::shared) return !is_flagged(file_) && flock(file_, LOCK_SH | LOCK_NB) == 0;
    if (std::chrono::steady_clock::now() >= impatient_from) raise_flag(file_);
    return flock(file_, LOCK_EX | LOCK_NB) == 0;
  };
  while (!take()) {
    sys::throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

GpuLock::~GpuLock() { close(file_); }

}  // namespace tool
