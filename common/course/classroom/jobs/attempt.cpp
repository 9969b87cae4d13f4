#include "common/course/classroom/jobs/attempt.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "common/tool/diagnostics.hpp"

namespace classes {
namespace {

using Json = nlohmann::ordered_json;
using Names = std::vector<std::string>;

// The student's code could have written this, so it is held to what was asked for.
Marks read_marks(const std::string& text, const Names& exercises, const tool::Machine& machine) {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    return depth < 20;  // copying a deeper value could overflow the stack
  });
  if (json.at("gpu") != machine.gpu_works) {
    throw std::runtime_error("the GPU stopped working, or was taken by another program");
  }
  Marks marks;
  for (std::size_t i = 0; i < exercises.size(); ++i) {
    const auto mark = json.at("marks").at(i).get<Mark>();
    if (!mark.result || mark.result->name != exercises[i])
      throw std::runtime_error("the result is another exercise's");
    std::string trouble;
    for (const auto& result : {mark.result, mark.as_students_see, mark.ordinary}) {
      if (result && trouble.empty()) trouble = machine_trouble(*result);
    }
    marks[exercises[i]] =
        trouble.empty() ? mark : Mark{.fault = "the machine may be at fault: " + trouble};
  }
  return marks;
}

Mark over_the_limit(const tool::Exercise& exercise, const std::string& limit) {
  const tool::Check check{kind::answers, "simulator", tool::Status::failed,
                          "The program " + limit + ".", topic::limit};
  return {.result = tool::Result{.name = exercise.name,
                                 .chapter = exercise.chapter,
                                 .status = tool::Status::failed,
                                 .checks = {check}}};
}

}  // namespace

Marks attempt(const tool::Catalog& catalog, const Plan& plan, const Sandbox& sandbox,
              const Path& answers, const Names& exercises) {
  const sys::Command grade{catalog.build / "workbook-worker", answers.filename(),
                           std::to_string(plan.seed), result_file};
  const SandboxRun run = sandbox.run(grade + exercises, answers,
                                     std::chrono::seconds(plan.seconds_each * exercises.size()));
  std::string fault = run.fault;
  if (run.limit.empty() && run.status == 0) {
    try {
      return read_marks(run.result, exercises, sandbox.machine());
    } catch (const Json::exception&) {
      fault = "the grader's result cannot be read";
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
  } else if (fault.empty()) {
    const std::size_t error = run.output.rfind("workbook: ");
    fault = error == std::string::npos ? "the grader was stopped"
                                       : tool::first_lines(run.output.substr(error), 3);
  }

  Marks marks;
  for (const std::string& name : exercises) {
    if (exercises.size() > 1) {
      marks.merge(attempt(catalog, plan, sandbox, answers, {name}));
    } else if (!run.limit.empty()) {
      marks[name] = over_the_limit(catalog.select_one(name), run.limit);
    } else {
      marks[name] = {.fault = fault};
    }
  }
  return marks;
}

std::string machine_trouble(const tool::Result& result) {
  // The grader names its own limits, so a plain kill has come from the kernel or from Slurm.
  static const Names signs{"(Killed)",
                           "Killed signal",
                           "signal 9",
                           "No space left on device",
                           "Cannot allocate memory",
                           "Resource temporarily unavailable",
                           "Input/output error",
                           "out of memory",
                           "cudaErrorMemoryAllocation",
                           "busy or unavailable",
                           "uncorrectable ECC",
                           "The compiler is still running"};
  for (const tool::Check& check : result.checks) {
    const auto shows = [&](const std::string& sign) {
      return check.message.find(sign) != std::string::npos;
    };
    // Neither a student's own line, as the compiler quotes it, nor the simulator's pretend card.
    const bool quotes_code = !check.locations.empty() && check.on != "gpu";
    if (check.status != tool::Status::passed && !quotes_code && std::ranges::any_of(signs, shows)) {
      return tool::first_lines(check.message, 2);
    }
  }
  return "";
}

}  // namespace classes
