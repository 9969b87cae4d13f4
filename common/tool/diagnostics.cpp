#include "common/tool/diagnostics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <span>
#include <stdexcept>

#include "common/tool/characters.hpp"

namespace tool {
namespace {

constexpr std::size_t longest_line = 200;
constexpr std::size_t longest_path = 1000;  // std::regex overflows the stack on a very long line

std::vector<std::string> short_lines(const std::string& output) {
  std::vector<std::string> lines = sys::lines_of(output);
  std::erase_if(lines, [](const std::string& line) { return sys::trimmed(line).empty(); });
  for (std::string& line : lines) {
    if (line.size() > longest_line) line = line.substr(0, longest_line) + "...";
  }
  return lines;
}

std::string joined(std::span<const std::string> lines) {
  return printable(fmt::format("{}", fmt::join(lines, "\n")));
}

// nvcc writes file(12): and g++ writes file:12:5:
const std::regex place_and_message(
    R"(^(.+?)[:(](\d+)[:)\d]*: (?:fatal )?(?:error|warning)[^:]*: (.*))");

const std::regex error_label(R"((error|fatal)[ #\w-]*:)");

bool is_error(const std::string& line) { return std::regex_search(line, error_label); }

// A compiler that has failed has removed its files again, so a full disk has some room by now.
bool is_disk_full() {
  const auto is_full = [](const Path& path) { return space(path).available < (256 << 20); };
  return is_full(std::filesystem::temp_directory_path()) || is_full("/proc/self/exe");
}

}  // namespace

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

std::string limit_passed(const sys::Outcome& outcome, const sys::Limits& limits) {
  switch (outcome.ending) {
    case sys::Ending::out_of_time:
      return fmt::format("is still running after {} seconds", limits.time.count());
    case sys::Ending::out_of_memory:
      return fmt::format("uses more than {} GB of memory", limits.memory_bytes >> 30);
    case sys::Ending::too_much_output:
      return fmt::format("prints more than {} MB", limits.output_bytes >> 20);
    default:
      return "";
  }
}

Check judge_compilation(const sys::Outcome& nvcc, const Answer& answer) {
  const std::vector<std::string> lines = short_lines(nvcc.output);
  std::smatch parts;
  if (nvcc.succeeded()) {
    std::string warnings;
    for (const std::string& line : lines) {
      // nvcc repeats itself, once for the host and once for the device.
      if (std::regex_match(line, parts, place_and_message) &&
          warnings.find(line) == std::string::npos)
        warnings += line + '\n';
    }
    return {kind::build, "nvcc", Status::passed,
            answer.with_student_paths(first_lines(warnings, 5))};
  }

  Check check{kind::build, "nvcc", Status::failed, answer.with_student_paths(errors_in(nvcc)),
              topic::compile};
  const auto [file, line] = first_error_place(nvcc);
  if (const auto location = answer.locate(file, line)) check.locations = {*location};
  const auto error = std::ranges::find_if(lines, is_error);
  if (error != lines.end() && error->find("declaration is incompatible") != std::string::npos &&
      !check.locations.empty() &&
      std::regex_search(check.locations[0].code, std::regex(R"(extern\s+__shared__)"))) {
    check.topic = topic::extern_shared_type;
  }
  // The compiler may blame a header for what it has made of a file in UTF-16.
  for (const auto& [suspect, at] : {std::pair{answer.source(), 0}, std::pair{file, line}}) {
    const std::string stray = stray_character(answer.scratch() / suspect, suspect, at);
    if (stray.empty() || !answer.owns(suspect)) continue;
    check.message = answer.with_student_paths(stray);
    check.topic = topic::stray_character;
    if (at == 0) check.locations.clear();
    break;
  }
  return check;
}

std::pair<Path, int> first_error_place(const sys::Outcome& nvcc) {
  const std::vector<std::string> lines = sys::lines_of(nvcc.output);
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return is_error(line.substr(0, longest_path)); });
  const std::string start = error == lines.end() ? "" : error->substr(0, longest_path);
  std::smatch parts;
  if (!std::regex_match(start, parts, place_and_message)) return {};
  return {parts.str(1), std::stoi(parts.str(2).substr(0, 9))};
}

std::string errors_in(const sys::Outcome& nvcc, const sys::Limits& limits) {
  if (const std::string limit = limit_passed(nvcc, limits); !limit.empty())
    return "The compiler " + limit + ".";
  const std::vector<std::string> lines = short_lines(nvcc.output);
  const auto error = std::ranges::find_if(lines, is_error);
  // The code can make the compiler print anything, but only after a file and a line.
  if (error == lines.end() ||
      (error->starts_with("nvcc fatal") && !std::regex_match(*error, place_and_message)) ||
      (nvcc.output.find("No space left on device") != std::string::npos && is_disk_full())) {
    throw std::runtime_error("nvcc failed, through no fault of the code; try ./workbook doctor\n" +
                             first_lines(nvcc.output, 10));
  }
  return joined(std::span(error, error + std::min<std::ptrdiff_t>(8, lines.end() - error)));
}

std::vector<std::string> undefined_functions(const std::string& linker_output) {
  const std::string opening = "undefined reference to `";
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = linker_output.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    const std::string name = linker_output.substr(at, linker_output.find('\'', at) - at);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

Check unset_host_variable(const sys::Outcome& nvcc, const Answer& answer) {
  static const std::regex by_nvcc(R"re((.*)\((\d+)\): warning #549-D: variable "(\w+)".*)re");
  for (const std::string& line : sys::lines_of(nvcc.output)) {
    std::smatch parts;
    if (!std::regex_match(line, parts, by_nvcc)) continue;
    const std::regex by_gcc(fmt::format(R"(:{}:\d+: warning: \W+{}\W.*used uninitialized)",
                                        parts.str(2), parts.str(3)));
    const std::optional<Location> location = answer.locate(parts.str(1), std::stoi(parts.str(2)));
    if (!location || !std::regex_search(nvcc.output, by_gcc)) continue;
    return {answer.exercise().has(kind::hazards) ? kind::hazards : kind::answers,
            "nvcc",
            Status::failed,
            fmt::format("Host code reads {}, which has been given no value.", parts.str(3)),
            topic::unset_variable,
            {*location}};
  }
  return {};
}

std::string undefined_function(const std::string& linker_output) {
  const std::vector<std::string> names = undefined_functions(linker_output);
  return names.empty() ? "" : names[0];
}

std::string first_error(const sys::Outcome& nvcc) {
  const std::vector<std::string> lines = short_lines(nvcc.output);
  const auto error = std::ranges::find_if(lines, is_error);
  if (error == lines.end()) return first_lines(nvcc.output, 1);
  std::smatch label;
  std::regex_search(*error, label, error_label);
  return printable(sys::trimmed(label.suffix().str()));
}

}  // namespace tool
