// Runs the mirrors. Each simulated thread has a coroutine, so that gdb finds it on its own stack.
#pragma once

#include "common/simulator/include/mirror.hpp"
#include "common/simulator/include/participant.hpp"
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

// Calls the function from the line that the thread is at, on that thread's stack. Returns false if
// the thread is not one of the warp's, or is in no mirror.
bool call_in_mirror(const Warp& warp, const Participant::Thread& thread, void (*function)());

}  // namespace sim
