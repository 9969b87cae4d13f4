#include "tests/lab/simulated_lab.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/simulator/include/config.hpp"

namespace {

namespace fs = std::filesystem;

void write_script(const sys::Path& file, const std::string& body) {
  sys::write_file(file, "#!/bin/sh\n" + body + "\n");
  permissions(file, fs::perms::owner_all);
}

}  // namespace

SimulatedLab::SimulatedLab() {
  const sys::Path build = BUILD_FOLDER;
  auto catalog = nlohmann::json::parse(sys::read_file(build / "catalog.json"));
  const sys::Path source = catalog["root"].get<std::string>();
  for (const char* name : {"common", "chapters", "solutions"}) {
    create_directory_symlink(source / name, root_ / name);
  }
  create_directory(root_ / "exercises");

  // The simulator reads PTX only as plain text.
  write_script(root_ / "build/nvcc",
               fmt::format(R"(exec "{}" "$@" --no-compress)", catalog["nvcc"].get<std::string>()));
  write_script(
      root_ / "build/probe",
      R"(printf 'name the simulator\narchitecture 90\nid simulated\ndriver 13000\nlaunched yes\n')");
  catalog["root"] = root_.path();
  catalog["nvcc"] = root_ / "build/nvcc";
  catalog["gpu_probe"] = root_ / "build/probe";
  sys::write_file(root_ / "build/catalog.json", catalog.dump());
  fs::create_directory_symlink(LINKER_INPUTS, root_ / "build/labs");
  copy_file(build / "workbook-lab", root_ / "build/workbook-lab");
}

sys::Outcome SimulatedLab::run(const sys::Command& arguments) const {
  const std::string hopper = sim::Config{.architecture = 90}.environment_entry();
  return sys::run(sys::Command{"env", hopper, root_ / "build/workbook-lab"} + arguments,
                  root_.path(), {.time = std::chrono::minutes(20)});
}

void SimulatedLab::remove_gpu() const {
  write_script(root_ / "build/probe",
               R"(printf 'driver 0\nruntime 13000\nerror cudaErrorInsufficientDriver\n')");
}
