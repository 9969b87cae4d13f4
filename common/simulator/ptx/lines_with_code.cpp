#include "common/simulator/include/ptx_tools.hpp"
#include "common/simulator/ptx/syntax.hpp"

std::set<std::pair<std::string, int>> sim::lines_with_code(std::string ptx) {
  const ptx::Module module = ptx::read(std::move(ptx));
  std::set<std::pair<std::string, int>> lines;
  for (const auto& [name, function] : module.functions) {
    for (const ptx::Statement& statement : function.statements) {
      for (int i = statement.location; i >= 0; i = function.locations[i].inlined_at) {
        const auto file = module.files.find(function.locations[i].file);
        if (file != module.files.end()) lines.emplace(file->second, function.locations[i].line);
      }
    }
  }
  return lines;
}
