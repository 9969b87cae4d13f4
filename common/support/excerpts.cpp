#include "common/support/excerpts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace sys {
namespace {

constexpr std::size_t longest_line = 200;

std::string joined(std::span<const std::string> lines) {
  return printable(fmt::format("{}", fmt::join(lines, "\n")));
}

}  // namespace

std::vector<std::string> short_lines(const std::string& output) {
  std::vector<std::string> lines = lines_of(output);
  std::erase_if(lines, [](const std::string& line) { return trimmed(line).empty(); });
  for (std::string& line : lines) {
    if (line.size() > longest_line) line = line.substr(0, longest_line) + "...";
  }
  return lines;
}

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return text;
}

std::string first_lines(const std::string& output, std::size_t count) {
  const std::vector<std::string> lines = short_lines(output);
  return joined(std::span(lines).first(std::min(count, lines.size())));
}

std::string last_lines(const std::string& output, std::size_t count) {
  const std::vector<std::string> lines = short_lines(output);
  return joined(std::span(lines).last(std::min(count, lines.size())));
}

std::string limit_passed(const Outcome& outcome, const Limits& limits) {
  switch (outcome.ending) {
    case Ending::out_of_time:
      return fmt::format("is still running after {} seconds", limits.time.count());
    case Ending::out_of_memory:
      return fmt::format("uses more than {} GB of memory", limits.memory_bytes >> 30);
    case Ending::too_much_output:
      return fmt::format("prints more than {} MB", limits.output_bytes >> 20);
    default:
      return "";
  }
}

}  // namespace sys
