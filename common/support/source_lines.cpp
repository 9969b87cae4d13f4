#include "common/support/source_lines.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "common/support/process.hpp"

namespace sys {

std::vector<SourceLine> source_lines(const Path& program,
                                     const std::vector<std::uintptr_t>& addresses) {
  if (addresses.empty() || !exists(program)) return {};
  Command command{addr2line(), "--inlines", "--exe", program};
  for (const std::uintptr_t address : addresses) command.push_back(fmt::format("{:#x}", address));

  std::vector<SourceLine> lines;
  for (const std::string& text : lines_of(output_of(command))) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos) continue;
    const auto line = static_cast<int>(std::strtol(text.c_str() + colon + 1, nullptr, 10));
    if (line > 0) lines.push_back({Path(text.substr(0, colon)).lexically_normal(), line});
  }
  return lines;
}

}  // namespace sys
