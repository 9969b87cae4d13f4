#include "common/class/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "common/class/view.hpp"
#include "common/tool/diagnostics.hpp"

namespace classes {
namespace {

constexpr const char* way_out =
    "\nSee \"The sandbox\" in book/manual/running-a-class.md. If you trust every submission with "
    "your account, --no-sandbox grades without one.";

Command isolation() {
  Command options{
      "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",     "--cap-drop",
      "ALL",           "--as-pid-1",    "--new-session", "--die-with-parent", "--clearenv",
      "--setenv",      "HOME",          "/tmp"};
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CUDA_DEVICE_ORDER",
                           "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* value = std::getenv(name)) options = options + Command{"--setenv", name, value};
  }
  const std::string gigabyte = std::to_string(1 << 30);
  return options + Command{"--proc", "/proc", "--dev", "/dev"} +
         Command{"--size", gigabyte, "--tmpfs", "/dev/shm", "--size", gigabyte, "--tmpfs", "/tmp"};
}

Command gpu_options(const tool::Machine& machine) {
  if (!machine.gpu_works) return {};
  // The graders in all the sandboxes must lock one and the same file.
  const tool::GpuLock creates_it(machine, tool::GpuLock::Use::shared);
  const Path lock = tool::GpuLock::file_for(machine);
  Command options{"--ro-bind", lock, lock};
  for (const Path& device : children("/dev")) {
    const std::string name = device.filename();
    if (name.starts_with("nvidia") || name == "dxg") {  // dxg is the GPU under WSL2
      options = options + Command{"--dev-bind", device, device};
    }
  }
  return options;
}

SandboxRun read_warden(const sys::Outcome& outcome, std::chrono::seconds time) {
  if (outcome.ending == sys::Ending::out_of_time) {
    return {.fault = fmt::format("it was not done after {} s; see --time-limit", time.count())};
  }
  // The loader may have printed a warning first.
  const std::size_t start = std::min(outcome.output.find("{\n"), outcome.output.size());
  const auto json = nlohmann::json::parse(outcome.output.substr(start), nullptr, false);
  if (!outcome.succeeded() || !json.is_object()) {
    return {.fault = "the sandbox failed: " + tool::first_lines(outcome.output, 3)};
  }
  return {json.at("limit"), "", json.at("status"), json.at("output"), json.at("file")};
}

}  // namespace

Sandbox::Sandbox(const tool::Catalog& catalog, SandboxSettings settings, Gpu gpu)
    : catalog_(catalog), settings_(std::move(settings)), gpu_(std::move(gpu)) {
  if (!settings_.enabled) return;
  const Path program = sys::find_program("bwrap");
  if (program.empty()) {
    throw std::runtime_error(std::string("bubblewrap (bwrap) is not installed.") + way_out);
  }
  if (!machine().sanitizer.empty()) {
    settings_.shown.push_back(machine().sanitizer);
    settings_.shown.push_back(canonical(machine().sanitizer).parent_path());
  }
  bubblewrap_ = Command{program} + isolation() +
                view_options(catalog, settings_.shown, settings_.hidden) + gpu_options(machine());
}

SandboxRun Sandbox::run(Command command, const Path& answers, std::chrono::seconds time) const {
  const sys::ScratchFolder scratch;
  const Path result = (settings_.enabled ? "/tmp" : scratch.path()) / Path("result.json");
  std::ranges::replace(command, result_file, result.string());
  command = Command{"/usr/bin/env", "CUDA_VISIBLE_DEVICES=" + gpu_.selector} + command;
  command = Command{catalog_.build / "workbook-warden", std::to_string(settings_.processes),
                    std::to_string(settings_.megabytes), result} +
            command;
  if (settings_.enabled) {
    command = bubblewrap_ +
              Command{"--ro-bind", answers, "/submission" / answers.filename(), "--chdir",
                      "/submission"} +
              Command{"--remount-ro", "/dev", "--remount-ro", "/", "--"} + command;
  }
  const sys::Limits limits{time, sys::unlimited};  // the warden counts the memory
  return read_warden(sys::run(command, answers.parent_path(), limits), time);
}

void Sandbox::check() const {
  const sys::ScratchFolder nothing;
  const SandboxRun probe = run({catalog_.tools.gpu_probe}, nothing.path(), std::chrono::minutes(2));
  if (probe.status != 0)
    throw std::runtime_error(probe.fault + probe.limit + probe.output + way_out);
  const tool::Machine inside = tool::interpret_probe(probe.output, catalog_.tools);
  if (inside.gpu_works != machine().gpu_works) {
    throw std::runtime_error("the GPU works, but in the sandbox " + inside.problem + "." + way_out);
  }
}

}  // namespace classes
