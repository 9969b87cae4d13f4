// Runs the mirrors. Each simulated thread has a coroutine, so that gdb finds it on its own stack.
#pragma once

#include "common/simulator/include/mirror.hpp"
#include "common/simulator/isa/decoder/symbols.hpp"

namespace sim {

// Where a variable is at one statement.
struct ShownVariable {
  const ptx::SourceType* type = nullptr;
  std::optional<Row> row = {};
  std::optional<SymbolAddress> location = {};
  bool is_in_place = false;
};

struct LineStop {
  const Mirror* mirror;
  int location;
  int line;
  bool starts_function;
  std::vector<ShownVariable> variables;

  void operator()(Warp& warp, Lanes lanes) const;
};

}  // namespace sim
