#include "common/course/judge/profile/resources.hpp"

#include <fmt/format.h>

#include <regex>

namespace tool {

std::map<std::string, profile::Resources> resources_in(const Toolchain& tools, const Path& ptx,
                                                       const profile::DeviceSpec& gpu) {
  const sys::Outcome ptxas =
      assemble(tools, ptx, std::to_string(gpu.architecture.number), {"-Xptxas=-v"});
  if (!ptxas.succeeded())
    throw std::runtime_error(fmt::format("this does not build for the {} ({})", gpu.name,
                                         toolchain::first_error(ptxas).text));

  static const std::regex entry(R"(Compiling entry function '(.*?)')");
  static const std::regex figure(
      R"((\d+) (registers|bytes stack frame|bytes spill stores|bytes smem))");
  std::map<std::string, profile::Resources> kernels;
  profile::Resources* kernel = nullptr;
  for (const std::string& line : sys::lines_of(ptxas.output)) {
    if (std::smatch name; std::regex_search(line, name, entry)) kernel = &kernels[name.str(1)];
    if (kernel == nullptr) continue;
    for (std::sregex_iterator found(line.begin(), line.end(), figure), end; found != end; ++found) {
      const std::string what = found->str(2);
      (what == "registers"           ? kernel->registers
       : what == "bytes stack frame" ? kernel->stack_bytes
       : what == "bytes smem"        ? kernel->shared_bytes
                                     : kernel->spilled_bytes) = std::stoi(found->str(1));
    }
    // The figures that come next are those of the functions that it calls.
    if (kernel->registers != 0) kernel = nullptr;
  }
  return kernels;
}

}  // namespace tool
