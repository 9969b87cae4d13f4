#include "common/lab/measure/python.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

#include "common/lab/measure/pieces.hpp"
#include "common/lab/measure/settings.hpp"
#include "common/support/process.hpp"

namespace lab {

PythonTimes ask_python(const std::string& module, const std::string& operation,
                       const std::string& values, int samples) {
  const sys::Path python = sys::find_program("python3");
  if (python.empty()) throw Skipped("python3 is not installed");
  sys::Command command{python, PIECES_SCRIPT, module, operation, values, std::to_string(samples)};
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

}  // namespace lab
