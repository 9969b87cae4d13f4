#include "common/lab/measure/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "common/lab/measure/graph.hpp"
#include "common/lab/measure/settings.hpp"
#include "common/support/process.hpp"

namespace lab {
namespace {

constexpr const char* script = LAB_FOLDER "/pieces.py";
constexpr double batch_seconds = 0.01;  // as in pieces.py
constexpr int default_samples = 7;

constexpr const char* scaled_remark =
    "Each time is for all L calls, scaled up from as many as fit in 10 ms.";

int samples() { return settings().repeats != 0 ? settings().repeats : default_samples; }

struct PythonTime {
  double set_up = NAN;
  Timing timing;  // of all L calls
};
using PythonTimes = std::map<std::pair<std::string, std::size_t>, PythonTime>;  // by type and N

// Runs pieces.py, whose arguments these are. Throws Skipped if the module is missing, or fails.
PythonTimes ask_python(const std::string& module, const std::string& operation,
                       const std::string& values) {
  const sys::Path python = sys::find_program("python3");
  if (python.empty()) throw Skipped("python3 is not installed");
  sys::Command command{python, script, module, operation, values, std::to_string(samples())};
  for (const auto& [type, bytes] : {std::pair{"float", 4}, std::pair{"double", 8}}) {
    if (!settings().allows(type)) continue;
    for (const std::size_t n : piece_sizes(3 * bytes)) {
      if (module == "numpy" && fitting(n, 0, 3 * bytes) < n) continue;
      command.push_back(fmt::format("{}:{}", type, n));
    }
  }
  const sys::Outcome outcome = sys::run(command, ".", {.memory_bytes = std::size_t{16} << 30});
  const std::vector<std::string> lines = sys::lines_of(outcome.output);
  if (!outcome.succeeded()) throw Skipped(lines.empty() ? module + " failed" : lines.back());

  PythonTimes times;
  for (const std::string& line : lines) {
    std::istringstream words(line);
    std::string mark;
    std::string type;
    std::size_t n = 0;
    double set_up = 0;
    if (!(words >> mark >> type >> n >> set_up) || mark != "timed") continue;  // a warning, say
    const std::vector<double> seconds{std::istream_iterator<double>(words), {}};
    times[{type, n}] = {set_up, summary_of(seconds).scaled(total_elements / n)};
  }
  return times;
}

// One run of Python serves all the rows, since starting CuPy takes seconds.
Timing cupy_time(const std::string& operation, const std::string& type, std::size_t n,
                 std::string& problem) {
  static std::map<std::string, std::pair<PythonTimes, std::string>> asked;
  if (!asked.contains(operation) && !settings().once) {
    try {
      asked[operation].first = ask_python("cupy", operation, "random");
    } catch (const Skipped& reason) {
      asked[operation].second = fmt::format("CuPy was not timed: {}.", reason.what());
    }
  }
  problem = asked[operation].second;
  return asked[operation].first[{type, n}].timing;
}

void print_set_up(const std::string& who, const std::string& type, std::size_t n, double time) {
  print(fmt::format("Set-up, timed separately: {:<5} {:<6} N = {} {:>9}", who, type, count(n),
                    duration(time)));
}

void record_python(const std::string& name, const std::string& module,
                   const std::string& operation) {
  for (const auto& [key, time] : ask_python(module, operation, "indices")) {
    record(name + ", " + key.first, key.second, time.timing);
    print_set_up(name, key.first, key.second, time.set_up);
  }
  remark(scaled_remark);
}

Sentences pieces_finding(const Results& results) {
  const std::string type = results["launches, float"].points.empty() ? "double" : "float";
  const Series launches = results["launches, " + type];
  const Point small = launches.first();
  const Point large = launches.last();
  return {say("The total work is the same, but in {} it takes {} at N = {} and {} at N = {}, where "
              "each call costs {} even if it does almost nothing.",
              {type, duration(large.value), count(large.x), duration(small.value), count(small.x),
               duration(small.value * small.x / total_elements)}),
          say("A graph reduces that to {}.", {duration(results["graph, " + type].at(small.x))}),
          say("CuPy takes {} there.", {duration(results["CuPy, " + type].at(small.x))}),
          say("NumPy, on the CPU, takes {}.", {duration(results["NumPy, " + type].at(small.x))})};
}

}  // namespace

std::vector<std::size_t> piece_sizes(std::size_t bytes_each) {
  std::vector<std::size_t> all = sizes(10'000, 100'000'000, 10);
  std::erase_if(all, [&](std::size_t n) { return fitting(n, bytes_each) < n; });
  return all;
}

PieceTimes time_pieces(const Task& one_call, std::size_t n) {
  if (settings().once) return {time(one_call), {}};
  run_verified(one_call);
  const double all_calls = total_elements / n;
  const auto calls = static_cast<std::size_t>(
      std::clamp(batch_seconds / until_idle(one_call.run), 1.0, all_calls));

  const auto time_batch = [&](const Action& batch) {
    run_verified({batch, one_call.poison, one_call.verify});
    std::vector<double> times(samples());
    for (double& each : times) each = until_idle(batch);
    one_call.verify();
    return summary_of(times).scaled(all_calls / calls);
  };
  const Timing launched = time_batch([&] {
    for (std::size_t i = 0; i < calls; ++i) one_call.run();
  });
  const Graph graph(one_call.run, calls);
  return {launched, time_batch([&] { graph.replay(); })};
}

Comparison compare_pieces(const std::string& operation, const std::string& type, std::size_t n,
                          std::size_t bytes_each, const std::function<PieceTimes()>& measure) {
  const double calls = total_elements / n;
  const std::string work = fmt::format("{} {}s × {} calls", count(n), type, count(calls));
  if (fitting(n, bytes_each) < n) throw Skipped(work + " is too large for the card or --max-size");
  std::string problem;
  const Timing cupy = cupy_time(operation, type, n, problem);
  const PieceTimes ours = measure();
  return {work,
          "CuPy",
          ours.launched,
          cupy,
          floor_of({.bytes = total_elements * bytes_each, .kernels = calls}),
          ours.replayed,
          problem.empty() ? scaled_remark : scaled_remark + (" " + problem)};
}

void record_pieces(const std::string& type, std::size_t n, double set_up_seconds,
                   const PieceTimes& times) {
  record("launches, " + type, n, times.launched);
  record("graph, " + type, n, times.replayed);
  print_set_up("CUDA", type, n, set_up_seconds);
}

Experiment pieces_experiment(int number, const std::string& operation, const std::string& exercise,
                             const Action& in_float, const Action& in_double) {
  const auto ours = [=] {
    if (settings().allows("float")) in_float();
    if (settings().allows("double")) in_double();
    remark(scaled_remark);
  };
  return {.number = number,
          .name = "pieces",
          .title = "L calls of " + exercise + ", with N × L = 10^10",
          .x = {"N, elements in a call", Scale::log10},
          .parts = {{exercise, ours},
                    {"CuPy", [=] { record_python("CuPy", "cupy", operation); }},
                    {"NumPy", [=] { record_python("NumPy", "numpy", operation); }}},
          .finding = pieces_finding};
}

}  // namespace lab
