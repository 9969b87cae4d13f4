#include <algorithm>

#include "common/simulator/ptx/syntax.hpp"

namespace sim::ptx {
namespace {

// Gives a part's constants and files numbers that no other part has.
class Renumbering {
 public:
  Renumbering(Module& whole, const Module& part)
      : first_file_(whole.files.empty() ? 0 : whole.files.rbegin()->first) {
    for (const auto& [name, variable] : part.variables) {
      if (is_numbered_afresh(name) && whole.variables.contains(name))
        names_[name] = whole.new_names.emplace_back(std::string(name) + '$' +
                                                    std::to_string(whole.new_names.size()));
    }
  }

  int of_file(int number) const { return first_file_ + number; }

  Variable of(Variable variable) const {
    rename(variable.name);
    for (Relocation& relocation : variable.initial.relocations) rename(relocation.symbol);
    return variable;
  }

  Function of(Function function) const {
    for (Location& location : function.locations) location.file = of_file(location.file);
    for (Statement& statement : function.statements) rename(statement.operands);
    return function;
  }

 private:
  void rename(std::string_view& name) const {
    if (const auto found = names_.find(name); found != names_.end()) name = found->second;
  }

  void rename(std::vector<Operand>& operands) const {
    for (Operand& operand : operands) {
      if (operand.kind == Operand::Kind::symbol) rename(operand.name);
      rename(operand.parts);
    }
  }

  int first_file_;
  std::map<std::string_view, std::string_view> names_;
};

}  // namespace

// nvcc has given each file's private names a prefix, so two of one name are one inline definition.
Module link(const std::vector<std::string_view>& texts) {
  if (texts.size() < 2) return read(std::string(texts.empty() ? "" : texts[0]));
  Module whole;
  whole.is_debug = true;
  for (const std::string_view text : texts) {
    const Module& part = whole.parts.emplace_back(read(std::string(text)));
    whole.architecture = std::max(whole.architecture, part.architecture);
    whole.is_debug = whole.is_debug && part.is_debug;
    const Renumbering renumbering(whole, part);
    for (const auto& [number, path] : part.files) whole.files[renumbering.of_file(number)] = path;
    for (const auto& [name, function] : part.functions) {
      if (!whole.functions.contains(name)) whole.functions[name] = renumbering.of(function);
    }
    for (const auto& [name, declared] : part.variables) {
      const Variable variable = renumbering.of(declared);
      Variable& known = whole.variables.try_emplace(variable.name, variable).first->second;
      if (known.is_extern && !variable.is_extern) known = variable;
    }
  }
  return whole;
}

}  // namespace sim::ptx
