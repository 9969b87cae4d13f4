#include "common/course/classroom/sandbox/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "common/course/classroom/sandbox/unprivileged_user.hpp"
#include "common/course/classroom/sandbox/view.hpp"
#include "common/support/excerpts.hpp"

namespace classes {
namespace {

constexpr const char* way_out =
    "\nSee \"The sandbox\" in book/manual/running-a-class.md. If you trust every submission with "
    "your account, --no-sandbox grades without one.";

// NAME=VALUE for each variable that the compilers or CUDA may need.
Command environment() {
  Command variables;
  for (const std::string name : {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH",
                                 "CUDA_DEVICE_ORDER", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* value = std::getenv(name.c_str())) variables.push_back(name + '=' + value);
  }
  return variables;
}

Command namespaces() {
  Command options{
      "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",     "--cap-drop",
      "ALL",           "--as-pid-1",    "--new-session", "--die-with-parent", "--clearenv",
      "--setenv",      "HOME",          "/tmp"};
  for (const std::string& variable : environment()) {
    const std::size_t equals = variable.find('=');
    options =
        options + Command{"--setenv", variable.substr(0, equals), variable.substr(equals + 1)};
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

SandboxRun read_init(const sys::Outcome& outcome, std::chrono::seconds time) {
  if (outcome.ending == sys::Ending::out_of_time) {
    return {.fault = fmt::format("it was not done after {} s, the time limit", time.count()),
            .timed_out = true};
  }
  // The loader may have printed a warning first.
  const std::size_t start = std::min(outcome.output.find("{\n"), outcome.output.size());
  const auto json = nlohmann::json::parse(outcome.output.substr(start), nullptr, false);
  if (!outcome.succeeded() || !json.is_object()) {
    return {.fault = "the sandbox failed: " + sys::first_lines(outcome.output, 3)};
  }
  return {json.at("limit"), "", json.at("status"), json.at("output"), json.at("file")};
}

}  // namespace

Sandbox::Sandbox(const tool::Catalog& catalog, SandboxSettings settings, Gpu gpu)
    : catalog_(catalog), settings_(std::move(settings)), gpu_(std::move(gpu)) {
  if (settings_.isolation != Isolation::bubblewrap) return;
  const Path program = sys::find_program("bwrap");
  if (program.empty()) {
    throw std::runtime_error(std::string("bubblewrap (bwrap) is not installed.") + way_out);
  }
  if (!machine().sanitizer.empty()) {
    settings_.shown.push_back(machine().sanitizer);
    // The toolkit's bin/ has a script that starts the real program, in a folder of its own.
    const Path beside = canonical(machine().sanitizer).parent_path();
    for (const Path& folder : {beside, beside.parent_path() / "compute-sanitizer"}) {
      if (exists(folder / "libsanitizer-collection.so")) settings_.shown.push_back(folder);
    }
  }
  bubblewrap_ = Command{program} + namespaces() +
                view_options(catalog, settings_.shown, settings_.hidden) + gpu_options(machine());
}

Command Sandbox::under_init(Command command, const Path& result) const {
  std::ranges::replace(command, result_file, result.string());
  return Command{catalog_.build / "workbook-sandbox-init", std::to_string(settings_.processes),
                 std::to_string(settings_.megabytes), result} +
         Command{"/usr/bin/env", "CUDA_VISIBLE_DEVICES=" + gpu_.selector} + command;
}

SandboxRun Sandbox::run(const Command& command, const Path& answers,
                        std::chrono::seconds time) const {
  const auto run_in = [&](const Path& folder, const Command& prefix, const Path& writable) {
    const sys::Limits limits{time, sys::unlimited};  // the init process counts the memory
    return read_init(
        sys::run(prefix + under_init(command, writable / "result.json"), folder, limits), time);
  };
  if (settings_.isolation == Isolation::other_user) {
    const UnprivilegedUser user(answers);
    return run_in(user.home(), user.prefix(environment(), settings_.processes), user.home());
  }
  if (settings_.isolation == Isolation::none)
    return run_in(answers.parent_path(), {}, sys::ScratchFolder().path());
  const Command view{"--ro-bind", answers, "/submission" / answers.filename(), "--chdir",
                     "/submission"};
  const Command read_only{"--remount-ro", "/dev", "--remount-ro", "/", "--"};
  return run_in(answers.parent_path(), bubblewrap_ + view + read_only, "/tmp");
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
