#include "common/cli/profile/machine_code.hpp"

#include <algorithm>

namespace tool {

void add_machine_code(const Toolchain& tools, const Path& folder, Profile& report) {
  const Path nvdisasm = toolkit_program(tools, "nvdisasm");
  if (nvdisasm.empty()) return;
  std::map<std::string, toolchain::Listing> listings;  // by file of PTX
  for (ProfiledCall& call : report.calls) {
    for (ProfiledLaunch& launch : call.launches) {
      if (!launch.analysis || launch.analysis->has_sass) continue;
      const std::string& ptx = launch.operation.ptx_file;
      if (!listings.contains(ptx)) {
        listings[ptx] = disassemble(tools, nvdisasm, folder / ptx,
                                    std::to_string(report.gpu->architecture.number),
                                    options_to_assemble(launch.operation));
      }
      launch.analysis->has_sass = true;
      std::vector<CostlyLine>& lines = launch.analysis->lines;
      for (const auto& [trace, text] : listings[ptx][launch.operation.symbol]) {
        for (const auto& place : trace) {
          const auto line = std::ranges::find_if(lines, [&](const CostlyLine& each) {
            return each.file_in_ptx.lexically_normal() == Path(place.first).lexically_normal() &&
                   each.location.line == place.second;
          });
          if (line == lines.end()) continue;
          line->sass.push_back(text);
          break;
        }
      }
    }
  }
}

}  // namespace tool
