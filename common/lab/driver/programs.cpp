#include "common/lab/driver/programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/course/judge/compilation.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/lab/sheet/protocol.hpp"
#include "common/support/console.hpp"
#include "common/support/excerpts.hpp"
#include "common/support/parallel.hpp"

namespace lab {
namespace {

using Status = Reply::Status;

// The arrays size themselves to the machine, so the limit on memory is a distant one.
const sys::Limits run_limits{std::chrono::seconds(180), std::size_t{32} << 30};

Command read_list(const Path& file) { return sys::split(sys::read_file(file), ';'); }

// A linker script that gives a stand-in to each function of the contract that no answer defines.
std::string stand_ins(const tool::Toolchain& tools, Command inputs) {
  std::erase_if(inputs, [](const std::string& input) { return !input.ends_with(".o"); });
  std::string script = "/* Stand-ins */\n";
  for (const std::string& symbol : symbols(tools, {"--undefined-only"}, inputs)) {
    if (symbol.starts_with("_ZN8workbook")) {
      script += fmt::format("PROVIDE({} = lab_missing_function);\n", symbol);
    }
  }
  return script;
}

// An answer's kernels are in the namespace `workbook`, which tells them from the peer's.
Command profiler_command() {
  const Path ncu = sys::find_program("ncu");
  if (ncu.empty())
    throw std::runtime_error("--profile needs Nsight Compute, and ncu is not on PATH");
  return {ncu, "--set=full", "--clock-control=none", "--kernel-name-base=demangled",
          "--kernel-name=regex:workbook::"};
}

}  // namespace

Programs::Programs(const tool::Catalog& catalog, const tool::Machine& machine,
                   const Settings& settings)
    : catalog_(catalog),
      machine_(machine),
      settings_(nlohmann::json(settings).dump()),
      profiler_(settings.once ? profiler_command() : Command()) {
  // An experiment is compiled for the processor that it runs on, or its times would flatter the
  // GPU.
  if (!is_directory(catalog.build / "labs"))
    throw std::runtime_error(
        "an installed workbook cannot measure. Use a checkout, or a handout as an archive");
  tool::build_targets({"labs"});
}

Path Programs::inputs_file(const std::string& chapter) const {
  return catalog_.build / "labs" / (chapter + ".txt");
}

sys::Outcome Programs::link(const std::string& chapter, const std::string& name,
                            const Command& answer) const {
  return toolchain::link(
      catalog_.tools, scratch_.path(), name,
      answer + read_list(inputs_file(chapter)) + Command{scratch_ / (chapter + ".ld")});
}

std::vector<std::string> Programs::build_chapters(const std::vector<tool::Exercise>& exercises) {
  std::vector<std::string> chapters;
  for (const tool::Exercise& exercise : exercises) {
    if (std::ranges::count(chapters, exercise.chapter) == 0 &&
        exists(inputs_file(exercise.chapter))) {
      chapters.push_back(exercise.chapter);
    }
  }
  sys::show_progress("Linking...");
  sys::in_parallel(chapters.size(), sys::core_count(), [&](std::size_t i, std::size_t) {
    const Command inputs = read_list(inputs_file(chapters[i]));
    sys::write_file(scratch_ / (chapters[i] + ".ld"), stand_ins(catalog_.tools, inputs));
    const sys::Outcome linked = link(chapters[i], chapters[i], {});
    if (!linked.succeeded()) throw std::runtime_error("the linker failed:\n" + linked.output);
  });
  return chapters;
}

Reply Programs::build_answer(const tool::Exercise& exercise, const Path& folder) const {
  if (!tool::is_started(catalog_, exercise, folder)) return {Status::skipped, "it is not started"};
  const std::string& only = exercise.architecture;
  if (!only.empty() && !only.starts_with(machine_.architecture))
    return {Status::skipped, "it needs sm_" + only};
  const tool::Answer answer(catalog_, exercise, folder);
  const sys::Outcome nvcc =
      compile_answer(catalog_.tools, answer, only.empty() ? machine_.architecture : only,
                     {"-c", "-o", "answer.o", "-O2", "-lineinfo"});
  const tool::Check compiled = tool::judge_compilation(nvcc, answer);
  if (compiled.status == tool::Status::failed) {
    return {Status::failed, "it does not compile: " + sys::first_lines(compiled.message, 1)};
  }
  const sys::Outcome linked =
      link(exercise.chapter, exercise.name, {answer.scratch() / "answer.o"});
  if (linked.succeeded()) return {};
  const Command missing = toolchain::undefined_functions(linked);
  return {Status::failed, missing.empty() ? "it does not link; ./workbook grade says why"
                                          : missing[0] + " is used, but never defined"};
}

void Programs::build_answers(const std::vector<tool::Exercise>& exercises, const Path& folder) {
  std::vector<Reply> builds(exercises.size());
  sys::in_parallel(exercises.size(), sys::core_count(), [&](std::size_t i, std::size_t) {
    sys::show_progress(
        fmt::format("Building {} ({} of {})...", exercises[i].name, i + 1, exercises.size()));
    builds[i] = build_answer(exercises[i], folder);
  });
  for (std::size_t i = 0; i < builds.size(); ++i) builds_[exercises[i].name] = builds[i];
}

Reply Programs::run(const std::string& name, const Command& request, const Sheet* input) const {
  if (builds_.contains(name) && builds_.at(name).status != Status::measured) {
    return builds_.at(name);
  }
  const Path file = scratch_ / "reply.csv";
  remove(file);
  if (input != nullptr) input->write(file);
  const tool::GpuLock lock(machine_, tool::GpuLock::Use::exclusive);
  const Command wrapper = builds_.contains(name) ? profiler_ : Command();
  const sys::Outcome outcome = sys::run(
      wrapper + Command{scratch_ / name, file, settings_} + request, scratch_.path(), run_limits);

  Reply reply{Status::failed, sys::last_lines(outcome.output, 1)};
  if (exists(file)) reply.sheet = Sheet::read(file);
  if (const std::string limit = sys::limit_passed(outcome, run_limits); !limit.empty()) {
    reply.reason = "it " + limit;
  } else if (outcome.ending == sys::Ending::signalled) {
    reply.reason = fmt::format("it crashes ({})", strsignal(outcome.code));
  } else if (outcome.code == skipped_status) {
    reply.status = Status::skipped;
  } else if (outcome.code == 0 && exists(file)) {
    return {Status::measured, "", reply.sheet, wrapper.empty() ? "" : outcome.output};
  } else if (outcome.code == 0 || reply.reason.empty()) {
    reply.reason = "it ends the program early";
  }
  return reply;
}

Sheet Programs::ask(const std::string& chapter, const Command& request, const Sheet* input) const {
  const Reply reply = run(chapter, request, input);
  if (reply.status == Status::measured) return reply.sheet;
  throw std::runtime_error(fmt::format("the lab of {} does not work: {}", chapter, reply.reason));
}

}  // namespace lab
