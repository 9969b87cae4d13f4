#include "common/cli/terminal.hpp"

#include <fmt/color.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace tool {

std::string coloured(Status status, const std::string& text) {
  if (isatty(STDOUT_FILENO) == 0 || std::getenv("NO_COLOR") != nullptr ||
      status == Status::not_started) {
    return text;
  }
  const auto colour = status == Status::passed   ? fmt::terminal_color::green
                      : status == Status::failed ? fmt::terminal_color::red
                                                 : fmt::terminal_color::yellow;
  return fmt::format(fmt::fg(colour), "{}", text);
}

void print_result(const Result& result) {
  sys::show_progress("");
  const std::size_t end = result.explanation.find('\n');
  fmt::print("{}{}\n", coloured(result.status, result.explanation.substr(0, end)),
             result.explanation.substr(end));
  std::fflush(stdout);
}

}  // namespace tool
