#include "common/course/judge/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/course/judge/places.hpp"
#include "common/simulator/include/ptx_tools.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

constexpr std::size_t most_shown = 4;

// For each line that has code: whether any of it has run.
using Lines = std::map<std::pair<std::string, int>, bool>;

std::string plain(const Answer& answer, const std::string& file) {
  return (answer.scratch() / file).lexically_normal();
}

// Only the optimised PTX counts as code, since only small cases run without optimisation.
void add_device_code(const Answer& answer, Lines& lines) {
  const Path ptx = answer.scratch() / (answer.exercise().name + ".ptx");
  std::map<std::string, bool> is_own;  // by file, since asking is slow
  for (const auto& [file, line] : sim::lines_with_code(sys::read_file(ptx))) {
    if (!is_own.contains(file)) is_own[file] = answer.owns(file);
    if (is_own[file]) lines.try_emplace({plain(answer, file), line});
  }
}

// A basic block runs from one call of the coverage hook to the next, and is known by the address
// after that call. The answer's object comes first in the program.
void add_host_code(const Toolchain& tools, const Answer& answer, const Path& program,
                   const std::set<std::uintptr_t>& blocks, Lines& lines) {
  if (blocks.empty()) return;
  constexpr std::uintptr_t longest_function = 1 << 13;
  const std::string listing =
      sys::output_of({tools.objdump, "--disassemble", "--line-numbers", "--no-show-raw-insn",
                      program, fmt::format("--start-address={:#x}", *blocks.begin()),
                      fmt::format("--stop-address={:#x}", *blocks.rbegin() + longest_function)});
  std::optional<Lines::key_type> place;
  bool starts_block = true;
  bool has_run = false;
  for (const std::string& text : sys::lines_of(listing)) {
    if (text.starts_with('/')) {
      const std::size_t colon = text.rfind(':');
      const std::string file = text.substr(0, colon);
      place.reset();
      if (answer.owns(file))
        place.emplace(plain(answer, file), std::strtol(&text[colon + 1], nullptr, 10));
    } else if (text.ends_with(">:")) {
      place.reset();
      has_run = true;  // a function's first instructions come before its first block
    } else if (text.starts_with(' ')) {
      if (starts_block) has_run = blocks.contains(std::strtoull(text.c_str(), nullptr, 16));
      starts_block = text.ends_with("<__sanitizer_cov_trace_pc@plt>");
      if (place && !starts_block) lines[*place] |= has_run;
    }
  }
}

}  // namespace

std::string lines_never_run(const Toolchain& tools, const Answer& answer, const Path& program) {
  if (!exists(answer.scratch() / coverage_file)) return "";
  Lines lines;
  add_device_code(answer, lines);
  std::set<std::uintptr_t> host_blocks;
  for (const sim::Event& event : sim::read_events(answer.scratch() / coverage_file)) {
    for (const sim::CallStack& trace : event.places) {
      for (const auto& [library, addresses] : trace.host)
        host_blocks.insert(addresses.begin(), addresses.end());
      for (const auto& [file, line] : trace.lines) lines[{plain(answer, file), line}] = true;
    }
  }
  add_host_code(tools, answer, program, host_blocks, lines);

  std::string note;
  std::size_t count = 0;
  for (const auto& [place, has_run] : lines) {
    const auto location = has_run ? std::nullopt : answer.locate(place.first, place.second);
    if (!location || std::ranges::none_of(location->code, ::isalpha) || ++count > most_shown)
      continue;
    note += fmt::format("\n  {}:{}   {}", location->file, location->line,
                        sys::first_lines(location->code, 1));
  }
  if (count > most_shown) note += fmt::format("\n  and {} more", count - most_shown);
  return count == 0
             ? ""
             : fmt::format("No test ran {}:", count == 1 ? "this line" : "these lines") + note;
}

}  // namespace tool
