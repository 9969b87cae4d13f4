#include "common/lab/measure/pytorch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <map>
#include <sstream>

#include "common/lab/measure/graph.hpp"
#include "common/lab/measure/settings.hpp"
#include "common/support/process.hpp"

namespace lab {
namespace {

struct Times {
  std::map<std::string, Timing> by_case = {};
  std::string problem = {};  // why there are none
};

std::string as_argument(const Sizes& sizes) { return fmt::format("{}", fmt::join(sizes, ",")); }

Times run_script(const sys::Command& arguments) {
  const sys::Path python = sys::find_program("python3");
  if (python.empty()) return {.problem = "python3 is not installed"};
  using sys::operator+;
  const sys::Command command = sys::Command{python, LAB_FOLDER "/pytorch_peers.py"} + arguments;
  const sys::Outcome outcome = sys::run(command, ".", {.memory_bytes = std::size_t{16} << 30});
  const std::vector<std::string> lines = sys::lines_of(outcome.output);
  if (!outcome.succeeded()) return {.problem = lines.empty() ? "it failed" : lines.back()};

  Times times;
  for (const std::string& line : lines) {
    std::istringstream words(line);
    std::string mark;
    std::string sizes;
    if (!(words >> mark >> sizes) || mark != "timed") continue;  // a warning
    times.by_case[sizes] = summary_of({std::istream_iterator<double>(words), {}});
  }
  return times;
}

}  // namespace

Comparison Pytorch::compare(const std::string& work, const Task& ours, const Sizes& sizes,
                            const Needs& needs) const {
  const int samples = settings().repeats != 0 ? settings().repeats : 15;
  sys::Command arguments{std::to_string(samples), function};
  for (const Sizes& each : cases) arguments.push_back(as_argument(each));
  static std::map<sys::Command, Times> runs;
  if (!runs.contains(arguments) && !settings().once) runs[arguments] = run_script(arguments);
  Times& theirs = runs[arguments];
  return {.work = work,
          .peer = name,
          .our_time = time_from_graphs({ours}).front(),
          .peer_time = theirs.by_case[as_argument(sizes)],
          .floor = floor_of(needs),
          .note = theirs.problem.empty() ? from_graphs_note
                                         : "PyTorch was not timed: " + theirs.problem + "."};
}

}  // namespace lab
