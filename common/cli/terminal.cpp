#include "common/cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace tool {

std::string coloured(Status status, const std::string& text) {
  if (isatty(STDOUT_FILENO) == 0 || std::getenv("NO_COLOR") != nullptr ||
      status == Status::not_started) {
    return text;
  }
  constexpr int red = 31;
  constexpr int green = 32;
  constexpr int yellow = 33;
  const int colour = status == Status::passed ? green : status == Status::failed ? red : yellow;
  return fmt::format("\x1b[{}m{}\x1b[0m", colour, text);
}

void print_result(const Result& result) {
  sys::show_progress("");
  const std::size_t end = result.explanation.find('\n');
  fmt::print("{}{}\n", coloured(result.status, result.explanation.substr(0, end)),
             result.explanation.substr(end));
  std::fflush(stdout);
}

}  // namespace tool
