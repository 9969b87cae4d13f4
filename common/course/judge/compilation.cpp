#include "common/course/judge/compilation.hpp"

#include <csignal>
#include <regex>

#include "common/course/judge/characters.hpp"
#include "common/support/excerpts.hpp"

namespace tool {

toolchain::Target target_of(const Answer& answer, const std::string& architecture,
                            const Command& options) {
  return {answer.scratch(), answer.source(), architecture,
          Command{"-I.", "-Xcompiler=-Wall"} + options};
}

sys::Outcome compile_answer(const Toolchain& tools, const Answer& answer,
                            const std::string& architecture, const Command& options) {
  const toolchain::Compiled compiled = compile(tools, target_of(answer, architecture, options));
  for (const Path& file : compiled.inputs) {
    if (!answer.may_not_include(file)) continue;
    // The real output may quote the file. It counts as stopped, so no other card is tried.
    return {sys::Ending::signalled, SIGTERM,
            answer.source().string() + ": error: it includes " + file.filename().string() +
                " from the solutions or the hidden tests. An answer must be your own code.\n"};
  }
  return {compiled.ending, compiled.code, compiled.output};
}

Check judge_compilation(const sys::Outcome& nvcc, const Answer& answer) {
  if (nvcc.succeeded()) {
    return {kind::build, "nvcc", Status::passed,
            answer.with_student_paths(sys::first_lines(toolchain::warnings_in(nvcc), 5))};
  }
  Check check{kind::build, "nvcc", Status::failed,
              answer.with_student_paths(toolchain::errors_in(nvcc)), topic::compile};
  const toolchain::Message error = toolchain::first_error(nvcc);
  if (const auto location = answer.locate(error.file, error.line)) {
    check.locations = {*location};
    if (shows(nvcc, toolchain::Trouble::conflicting_declaration) &&
        std::regex_search(location->code, std::regex(R"(extern\s+__shared__)")))
      check.topic = topic::extern_shared_type;
  }
  // The compiler may blame a header for what it has made of a file in UTF-16.
  for (const auto& [suspect, line] : {std::pair{answer.source(), 0}, {error.file, error.line}}) {
    const std::string stray = stray_character(answer.scratch() / suspect, suspect, line);
    if (stray.empty() || !answer.owns(suspect)) continue;
    check.message = answer.with_student_paths(stray);
    check.topic = topic::stray_character;
    if (line == 0) check.locations.clear();
    break;
  }
  return check;
}

Check unset_host_variable(const sys::Outcome& nvcc, const Answer& answer) {
  for (const auto& [file, line, variable] : toolchain::unset_host_variables(nvcc)) {
    const std::optional<Location> location = answer.locate(file, line);
    if (!location) continue;
    return {answer.exercise().has(kind::hazards) ? kind::hazards : kind::answers,
            "nvcc",
            Status::failed,
            "Host code reads " + variable + ", which is uninitialized.",
            topic::unset_variable,
            {*location}};
  }
  return {};
}

}  // namespace tool
