// Runs a command on one student's answers, inside bubblewrap or as another user.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/course/classroom/intake/names.hpp"
#include "common/course/judge/machine.hpp"

namespace classes {

// Where the command must write its result.
inline const std::string result_file = "{result}";

enum class Isolation { bubblewrap, other_user, none };

struct SandboxSettings {
  Isolation isolation = Isolation::bubblewrap;
  std::vector<Path> shown = {};
  std::vector<Path> hidden = {};
  int processes = 512;  // with their threads
  int megabytes = 16 * 1024;
};

// One of this machine's GPUs, or the lack of any.
struct Gpu {
  std::string selector;  // for CUDA_VISIBLE_DEVICES
  tool::Machine machine;
};

struct SandboxRun {
  std::string limit = {};  // which the command passed: "uses more than..."
  std::string fault = {};  // why there is no more to tell
  int status = -1;
  std::string output = {};  // its last lines
  std::string result = {};
  bool timed_out = false;
};

class Sandbox {
 public:
  Sandbox(const tool::Catalog& catalog, SandboxSettings settings, Gpu gpu);

  // The command starts in a folder that holds `answers`, under its own name.
  SandboxRun run(const Command& command, const Path& answers, std::chrono::seconds time) const;

  // Throws unless a program starts in the sandbox, and finds the GPU as it is outside.
  void check() const;

  const tool::Machine& machine() const { return gpu_.machine; }

 private:
  Command under_init(Command command, const Path& result) const;

  const tool::Catalog& catalog_;
  SandboxSettings settings_;
  Gpu gpu_;
  sys::Command bubblewrap_;
};

// The GPUs that CUDA may use here. With none, one entry that says so. Throws if one is faulty.
std::vector<Gpu> find_gpus(const tool::Toolchain& tools);

}  // namespace classes
