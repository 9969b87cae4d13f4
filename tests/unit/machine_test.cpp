#include "common/course/judge/machine.hpp"

#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>
#include <optional>

#include "common/course/judge/sanitizer.hpp"

using namespace tool;
using Catch::Matchers::ContainsSubstring;

namespace {

Machine probed(const std::string& output) {
  Toolchain tools;
  tools.architecture = "75";
  tools.architectures = {"75", "90"};
  return interpret_probe(output, tools);
}

Check sanitized(const std::string& tool, const std::string& log) {
  const Catalog catalog = Catalog::load(BUILD_FOLDER);
  const Exercise& exercise = catalog.exercises.front();
  const sys::ScratchFolder folder;
  sys::write_file(folder / exercise.file(), "");
  const Answer answer(catalog, exercise, folder.path());
  return read_sanitizer_log(tool, "========= COMPUTE-SANITIZER\n" + log, answer);
}

}  // namespace

TEST_CASE("a card that runs the test kernel is built for") {
  const Machine machine =
      probed("driver 13000\nruntime 13000\nname A B\narchitecture 90\nlaunched yes\n");
  CHECK(machine.gpu_works);
  CHECK(machine.gpu_name == "A B");
  CHECK(machine.architecture == "90");
}

TEST_CASE("having no driver or no card is no fault") {
  for (const char* output : {"driver 0\nruntime 13000\nerror cudaErrorInsufficientDriver\n",
                             "driver 13000\nruntime 13000\nerror cudaErrorNoDevice\n"}) {
    CHECK_FALSE(probed(output).gpu_works);
    CHECK_FALSE(probed(output).gpu_is_faulty);
    CHECK(probed(output).architecture == "75");
  }
}

TEST_CASE("each set-up failure has its fix") {
  const auto fix = [](const std::string& rest) {
    const Machine machine = probed("driver 12040\nruntime 13000\n" + rest);
    CHECK((machine.gpu_is_faulty && !machine.gpu_works));
    return machine.fix;
  };
  CHECK_THAT(fix("error cudaErrorInsufficientDriver"), ContainsSubstring("setup --cuda 12.4"));
  CHECK_THAT(fix("error cudaErrorUnsupportedPtxVersion"), ContainsSubstring("Update the driver"));
  CHECK_THAT(fix("architecture 61\nerror cudaErrorNoKernelImageForDevice"),
             ContainsSubstring("older than sm_75"));
  CHECK_THAT(fix("architecture 90\nerror cudaErrorNoKernelImageForDevice"),
             ContainsSubstring("build folder"));
  CHECK_THAT(fix(""), ContainsSubstring("nvidia-smi"));
}

TEST_CASE("a sanitizer passes only if its summary says so") {
  CHECK(sanitized("memcheck", "========= ERROR SUMMARY: 0 errors\n").status == Status::passed);
  CHECK(sanitized("memcheck", "").status == Status::not_checked);
  CHECK(sanitized("memcheck",
                  "========= Error: Device not supported.\n========= ERROR SUMMARY: 1 error\n")
            .status == Status::not_checked);
}

TEST_CASE("racecheck's warnings count as hazards") {
  const Check check =
      sanitized("racecheck",
                "========= Warning: Race reported between Read access\n"
                "========= RACECHECK SUMMARY: 1 hazard displayed (0 errors, 1 warning)\n");
  CHECK(check.status == Status::failed);
  CHECK_THAT(check.message, ContainsSubstring("Race reported"));
}

TEST_CASE("a sanitizer's false alarm in NVIDIA's headers fails nobody, and hides no other report") {
  const std::string barrier =
      "========= Barrier error detected. Missing wait.\n"
      "=========     at mbarrier_arrive<void>(unsigned long *)+0x440 in mbarrier_arrive.h:49\n"
      "=========\n========= Target application returned an error\n";
  const auto race = [](const std::string& file) {
    return "========= Error: Race reported between Write access at cooperative_groups::f()+0x10 in "
           "reduce.h:9\n=========     and Read access at "
           "sum(cooperative_groups::thread_block)+0x20 in " +
           file + ":7 [8 hazards]\n=========\n";
  };
  const std::string summary = "========= ERROR SUMMARY: 2 errors\n";
  CHECK(sanitized("synccheck", barrier + summary).status == Status::not_checked);
  CHECK(sanitized("racecheck", race("reduce.h") + summary).status == Status::not_checked);
  const Check own = sanitized("racecheck", race("reduce.h") + race("own.cu") + summary);
  CHECK(own.status == Status::failed);
  CHECK_THAT(own.message, ContainsSubstring("own.cu:7"));
}

TEST_CASE("a GPU is shared until someone has waited long enough to have it alone") {
  using namespace std::chrono_literals;
  using enum GpuLock::Use;
  Machine machine;
  machine.gpu_id = "test-" + std::to_string(getpid());
  const auto taking = [&](GpuLock::Use use) {
    return std::async(std::launch::async,
                      [&machine, use] { const GpuLock lock(machine, use, 0s); });
  };
  std::optional<GpuLock> sharer(std::in_place, machine, shared);
  taking(shared).get();

  const auto alone = taking(exclusive);
  CHECK(alone.wait_for(500ms) == std::future_status::timeout);
  const auto latecomer = taking(shared);
  CHECK(latecomer.wait_for(200ms) == std::future_status::timeout);
  sharer.reset();
  alone.wait();
  latecomer.wait();
  std::filesystem::remove(GpuLock::file_for(machine));
}
