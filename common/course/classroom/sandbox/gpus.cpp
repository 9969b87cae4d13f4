#include <cstdlib>
#include <stdexcept>

#include "common/course/classroom/sandbox/sandbox.hpp"

namespace classes {
namespace {

constexpr int most_gpus = 64;

std::vector<std::string> selectors() {
  if (const char* allowed = std::getenv("CUDA_VISIBLE_DEVICES")) return sys::split(allowed, ',');
  std::vector<std::string> all;
  while (all.size() < most_gpus) all.push_back(std::to_string(all.size()));
  return all;
}

}  // namespace

std::vector<Gpu> find_gpus(const tool::Toolchain& tools) {
  const tool::Machine first = tool::examine_machine(tools);
  std::vector<Gpu> gpus;
  for (const std::string& selector : selectors()) {
    tool::Machine machine = first;
    if (!gpus.empty()) {
      const sys::Command probe{"env", "CUDA_VISIBLE_DEVICES=" + selector, tools.gpu_probe};
      machine = tool::interpret_probe(sys::run(probe).output, tools);
      machine.sanitizer = first.sanitizer;
    }
    if (machine.gpu_is_faulty) {
      throw std::runtime_error("GPU " + selector + " cannot be used: " + machine.problem + ". " +
                               machine.fix + "\nTo do without it, set CUDA_VISIBLE_DEVICES.");
    }
    if (!machine.gpu_works) break;
    gpus.push_back({selector, machine});
  }
  if (gpus.empty()) gpus.push_back({"", first});
  return gpus;
}

}  // namespace classes
