#include "common/course/classroom/jobs/attempt.hpp"

#include <nlohmann/json.hpp>
#include <optional>

namespace classes {
namespace {

using Json = nlohmann::ordered_json;
using Names = std::vector<std::string>;

Mark failed_run(const tool::Exercise& exercise, const std::string& message, const Topic& topic) {
  const tool::Check check{kind::answers, "simulator", tool::Status::failed, message, topic};
  return {.result = tool::Result{.name = exercise.name,
                                 .chapter = exercise.chapter,
                                 .status = tool::Status::failed,
                                 .checks = {check}}};
}

// This comes out of the sandbox, so it is held to what was asked for.
std::optional<Marks> read_marks(const std::string& text, const Names& exercises,
                                const tool::Machine& machine) try {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    return depth < 20;  // copying a deeper value could overflow the stack
  });
  Marks marks;
  for (std::size_t i = 0; i < exercises.size(); ++i) {
    const auto mark = json.at("marks").at(i).get<Mark>();
    if (!mark.result || mark.result->name != exercises[i]) return std::nullopt;
    marks[exercises[i]] =
        json.at("gpu") == machine.gpu_works
            ? mark
            : Mark{.fault = "the GPU stopped working, or was taken by another program"};
  }
  return marks;
} catch (const Json::exception&) {
  return std::nullopt;
}

Mark without_result(const tool::Exercise& exercise, const SandboxRun& run) {
  if (!run.limit.empty())
    return failed_run(exercise, "The program " + run.limit + ".", topic::limit);
  if (!run.fault.empty()) return {.fault = run.fault, .is_in_doubt = run.timed_out};
  return failed_run(exercise,
                    sys::trimmed("The grader stops when it is given this answer.\n" + run.output),
                    topic::crash);
}

}  // namespace

Marks attempt(const tool::Catalog& catalog, const Plan& plan, const Sandbox& sandbox,
              const Path& answers, const Names& exercises) {
  const sys::Command grade{catalog.build / "workbook-worker", answers.filename(),
                           std::to_string(plan.seed), plan.saves_memory ? "serial" : "parallel",
                           result_file};
  const SandboxRun run = sandbox.run(grade + exercises, answers,
                                     std::chrono::seconds(plan.seconds_each * exercises.size()));
  if (run.limit.empty() && run.status == 0) {
    if (const auto marks = read_marks(run.result, exercises, sandbox.machine())) return *marks;
  }
  if (exercises.size() == 1)
    return {{exercises[0], without_result(catalog.select_one(exercises[0]), run)}};
  Marks marks;
  for (const std::string& name : exercises)
    marks.merge(attempt(catalog, plan, sandbox, answers, {name}));
  return marks;
}

}  // namespace classes
