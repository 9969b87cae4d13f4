#include "chapters/ch08/lab/pytorch.hpp"

#include <iterator>
#include <sstream>

#include "common/lab/measure/settings.hpp"
#include "common/support/process.hpp"

namespace ch08 {

PytorchTimes time_pytorch(std::size_t n,
                          const std::vector<std::size_t>& lengths) {
  const sys::Path python = sys::find_program("python3");
  if (python.empty()) return {.problem = "python3 is not installed"};
  const int samples =
      lab::settings().repeats != 0 ? lab::settings().repeats : 31;
  sys::Command command{python, LAB_FOLDER "/time_pytorch.py",
                       std::to_string(samples), std::to_string(n)};
  for (const std::size_t columns : lengths) {
    if (columns <= n) command.push_back(std::to_string(columns));
  }
  const sys::Outcome outcome =
      sys::run(command, ".", {.memory_bytes = std::size_t{16} << 30});
  const std::vector<std::string> lines = sys::lines_of(outcome.output);
  if (!outcome.succeeded())
    return {.problem = lines.empty() ? "it failed" : lines.back()};

  PytorchTimes times;
  for (const std::string& line : lines) {
    std::istringstream words(line);
    std::string mark;
    std::size_t columns = 0;
    if (!(words >> mark >> columns) || mark != "timed") continue;  // a warning
    times.by_columns[columns] =
        lab::summary_of({std::istream_iterator<double>(words), {}});
  }
  return times;
}

}  // namespace ch08
