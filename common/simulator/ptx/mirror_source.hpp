// Writes the C++ of the mirrors that mirror.hpp describes.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "common/simulator/ptx/debug_info.hpp"

namespace sim {

// Whether the variable stays in one place that the host can point to, or must be copied.
inline bool is_shown_in_place(const ptx::Module& module, const ptx::Function& function,
                              const ptx::SourceVariable& variable) {
  if (variable.homes.empty()) return false;
  const std::string_view symbol = variable.homes[0].symbol;
  const auto own = std::ranges::find(function.variables, symbol, &ptx::Variable::name);
  return own != function.variables.end() ? own->space == ptx::StateSpace::shared
                                         : module.variables.contains(symbol);
}

// The modules were compiled with -G. Only lines of the files that `is_shown` accepts are mirrored.
std::string mirror_source(std::span<const ptx::Module> modules,
                          const std::function<bool(const std::string&)>& is_shown);

}  // namespace sim
