// Lists the external symbols of object files.
#pragma once

#include <set>
#include <string>

#include "common/tool/catalog.hpp"

namespace tool {

using Symbols = std::set<std::string>;

// The options are nm's, such as --undefined-only and --demangle.
inline Symbols symbols(const Toolchain& tools, const Command& options, const Command& files) {
  // Told the format, nm does not load every linker plugin on the machine to ask.
  const Command nm{tools.nm, "--target=elf64-little", "--extern-only", "--format=just-symbols"};
  const auto lines = sys::lines_of(sys::output_of(nm + options + files));
  return {lines.begin(), lines.end()};
}

}  // namespace tool
