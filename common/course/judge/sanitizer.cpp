#include "common/course/judge/sanitizer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "common/course/judge/test_run.hpp"
#include "common/course/judge/verdict.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

struct Tool {
  std::string name;
  Command options;
};

// Without padding, memcheck misses an overrun that lands in the next allocation.
const std::vector<Tool> sanitizer_tools{
    {"memcheck", {"--padding", "4096"}}, {"racecheck", {}}, {"initcheck", {}}, {"synccheck", {}}};

bool contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

Topic topic_of(const std::string& tool, const std::string& report) {
  if (tool == "racecheck") return topic::race_in_block;
  if (tool == "initcheck") return topic::uninitialised;
  if (tool == "synccheck") return topic::divergent_barrier;
  if (contains(report, "misaligned")) return topic::misaligned;
  return contains(report, "Program hit") ? topic::failed_call : topic::out_of_bounds;
}

using Alarm = std::vector<std::string>;

struct Log {
  std::vector<Alarm> reports;
  std::string summary;
};

Log parsed(const std::string& text) {
  Log log{{{}}, ""};
  for (const std::string& raw : sys::lines_of(text)) {
    if (!raw.starts_with("=========")) continue;
    const std::string line = sys::trimmed(raw.substr(9));
    if (contains(line, " SUMMARY: ")) {
      log.summary = line;
    } else if (line.empty()) {
      log.reports.emplace_back();
    } else if (line != "COMPUTE-SANITIZER" && line != "Target application returned an error") {
      log.reports.back().push_back(line);
    }
  }
  std::erase(log.reports, Alarm());
  return log;
}

// Right uses of NVIDIA's own headers set the tools off. Synccheck stops cuda::barrier and
// cuda::pipeline, and racecheck reports cooperative groups' sums over several warps.
bool is_false_alarm(const Alarm& report) {
  const auto is_inside_groups = [](const std::string& line) {
    const std::size_t place = line.rfind(" in ");
    return contains(line, "cooperative_groups::") && place != std::string::npos &&
           contains(line.substr(place), ".h:");
  };
  return contains(report[0], "Missing wait") ||
         (contains(report[0], "Race reported") && std::ranges::all_of(report, is_inside_groups));
}

}  // namespace

Check read_sanitizer_log(const std::string& tool, const std::string& log, const Answer& answer) {
  auto [reports, summary] = parsed(log);
  if (std::erase_if(reports, is_false_alarm) > 0 && reports.empty()) {
    return {
        kind::hazards, "gpu", Status::not_checked,
        fmt::format("compute-sanitizer's {} cannot follow the CUDA headers that are used", tool)};
  }
  Alarm first_report;
  for (const std::string& line : reports.empty() ? Alarm() : reports[0]) {
    if (line.starts_with("Saved host backtrace")) break;
    first_report.push_back(answer.with_student_paths(line.substr(0, 400)));
  }
  const std::string report =
      sys::first_lines(fmt::format("  {}", fmt::join(first_report, "\n  ")), 5);
  // It also counts as an error that it cannot attach to this device.
  const bool attached = !std::regex_search(
      report, std::regex("not supported|Failed to (initialize|allocate)|Internal Sanitizer Error|"
                         "didn't terminate successfully|terminated before"));
  if (summary.empty() || !attached) {
    return {kind::hazards, "gpu", Status::not_checked,
            fmt::format("compute-sanitizer's {} did not finish{}", tool,
                        first_report.empty() ? "" : ": " + first_report.front())};
  }
  // Racecheck rates an unsynchronised warp a mere warning, and this counts those too.
  if (contains(summary, "SUMMARY: 0 ")) return {kind::hazards, "gpu", Status::passed};

  Check check{kind::hazards, "gpu", Status::failed,
              fmt::format("compute-sanitizer's {} reports:\n{}", tool, report),
              topic_of(tool, report)};
  std::smatch parts;
  if (std::regex_search(report, parts, std::regex(R"(([\w.-]+):(\d{1,9})\b)"))) {
    const Path file = answer.source().parent_path() / parts.str(1);
    if (const auto location = answer.locate(file, std::stoi(parts.str(2))))
      check.locations = {*location};
  }
  return check;
}

Check run_sanitizers(const Machine& machine, const Answer& answer, const Path& program,
                     std::uint64_t seed) {
  if (machine.sanitizer.empty()) {
    return {kind::hazards, "gpu", Status::not_checked, "compute-sanitizer is not installed"};
  }
  const GpuLock lock(machine, GpuLock::Use::shared);
  Check overall{kind::hazards, "gpu", Status::passed};
  for (const auto& [tool, options] : sanitizer_tools) {
    const Path log = answer.scratch() / (tool + ".log");
    // A failed call is for the tests to judge: code may expect one, and deal with it.
    const Command sanitizer{machine.sanitizer,
                            "--tool",
                            tool,
                            "--log-file",
                            log,
                            "--print-limit",
                            "3",
                            "--report-api-errors",
                            "no",
                            "--target-processes",
                            "application-only"};
    const TestRun run{"gpu",
                      program,
                      {"[answers]~[large]~[gpu]~[search]"},
                      {kind::answers},
                      seed,
                      {"--sanitized"},
                      sanitizer + options};
    Check answers = run_tests(run, answer).front();
    Check check = read_sanitizer_log(tool, exists(log) ? sys::read_file(log) : "", answer);
    if (check.status == Status::failed) return check;
    if (check.status == Status::passed && answers.status != Status::passed) {
      // Threads are scheduled differently under the tools, which can bring out a race.
      const bool is_tools = is_forgiven(Purpose::sanitizer, answers.topic);
      check = {kind::hazards, "gpu", is_tools ? Status::not_checked : answers.status,
               fmt::format("Under compute-sanitizer's {}: {}", tool, answers.message),
               answers.topic};
    }
    if (check.status == Status::failed) return check;
    if (check.status == Status::not_checked) overall = check;
  }
  return overall;
}

}  // namespace tool
