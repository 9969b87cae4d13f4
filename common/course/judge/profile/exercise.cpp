#include "common/course/judge/profile/exercise.hpp"

#include "common/course/judge/profile/text.hpp"
#include "common/course/judge/test_run.hpp"

namespace tool {
namespace {

// Enough for a second pass over partial results, and for the cases of `workbook run`.
constexpr double most_instructions_of_answer = 1e6;

}  // namespace

std::vector<Check> record_answer(const std::string& on, const Path& program, const Answer& answer,
                                 const std::string& tag, const Command& settings,
                                 const profile::DeviceSpec& gpu, const Path& folder) {
  TestRun run{.on = on,
              .program = program,
              .stages = {tag},
              .kinds = {kind::answers},
              .simulator = recording(gpu, folder, most_instructions_of_answer),
              .name = "profile"};
  for (const std::string& setting : settings) run.options = run.options + Command{"--set", setting};
  return run_tests(run, answer);
}

Profile read_answer_profile(const Toolchain& tools, const Answer& answer,
                            const profile::DeviceSpec& gpu, const Path& folder, CacheState cache) {
  Profile report = read_profile(tools, gpu, folder, cache, [&](const Path& file, int line) {
    return answer.locate(file, line);
  });
  report.subject = answer.exercise().name;
  return report;
}

std::string estimate_for_grade(const Toolchain& tools, const Build& build, const Answer& answer) {
  const profile::DeviceSpec& gpu = profile::device_specs[0];
  const Path folder = answer.scratch() / "profile";
  try {
    const auto checks =
        record_answer("simulator", build.simulator_program, answer, "[profile]", {}, gpu, folder);
    if (checks.front().status != Status::passed) return "";
    return profile_summary(read_answer_profile(tools, answer, gpu, folder));
  } catch (const std::runtime_error&) {
    return "";  // `workbook profile` says why, and a grade does not depend on it
  }
}

}  // namespace tool
