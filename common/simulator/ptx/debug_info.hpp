// The names and types of variables, from the DWARF that nvcc writes into PTX under -G.
#pragma once

#include <algorithm>

#include "common/simulator/ptx/syntax.hpp"

namespace sim::ptx {

// With typedefs, const and volatile left out.
struct SourceType {
  enum class Kind { unknown, boolean, integer, unsigned_integer, floating, pointer, array, record };
  struct Member {
    std::string name;
    std::size_t offset;
    const SourceType* type;
  };

  Kind kind = Kind::unknown;
  std::string name = {};
  std::size_t bytes = 0;
  const SourceType* element = nullptr;    // of a pointer or an array
  std::vector<std::size_t> extents = {};  // of an array; 0 where it is not known
  std::vector<Member> members = {};
};

// Where a variable is from one label to another. With no labels, that is everywhere.
struct Home {
  std::string_view from;
  std::string_view to;
  std::string reg;          // either this, such as "%r5",
  std::string_view symbol;  // or this and an offset
  std::size_t offset = 0;
};

struct SourceVariable {
  std::string name;
  const SourceType* type;
  std::vector<Home> homes;
  bool is_parameter = false;
};

class DebugInfo {
 public:
  DebugInfo() = default;
  // Empty unless the module was compiled with -G. Throws Error if its sections are cut short.
  explicit DebugInfo(const Module& module);

  // A variable in global, constant or shared memory, or null.
  const SourceVariable* variable_at(std::string_view symbol) const;
  const std::vector<SourceVariable>& variables_of(std::string_view function) const;

 private:
  friend class DebugInfoReader;

  std::map<std::size_t, SourceType> types_;  // by their place in the section
  std::list<DebugInfo> parts_;               // of a linked module; these keep their types
  std::map<std::string_view, SourceVariable> by_symbol_;
  std::map<std::string_view, std::vector<SourceVariable>> by_function_;
};

// Whether the variable stays in one place that the host can point to, or must be copied.
inline bool is_shown_in_place(const Module& module, const Function& function,
                              const SourceVariable& variable) {
  if (variable.homes.empty()) return false;
  const std::string_view symbol = variable.homes[0].symbol;
  const auto own = std::ranges::find(function.variables, symbol, &Variable::name);
  return own != function.variables.end() ? own->space == StateSpace::shared
                                         : module.variables.contains(symbol);
}

}  // namespace sim::ptx
