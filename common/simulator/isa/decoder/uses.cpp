#include "common/simulator/isa/decoder/uses.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace sim {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Statement;

bool has_modifier(const Statement& statement, std::string_view modifier) {
  return statement.opcode.find(modifier) != std::string_view::npos;
}

bool is_part_of_call(const Statement& statement) {
  return statement.name() == "call" || statement.opcode.starts_with("st.param");
}

bool is_same_address(const ptx::Operand& a, const ptx::Operand& b) {
  return a.kind == Kind::address && b.kind == Kind::address && a.value == b.value &&
         std::tie(a.parts[0].kind, a.parts[0].index, a.parts[0].name) ==
             std::tie(b.parts[0].kind, b.parts[0].index, b.parts[0].name);
}

class Loads {
 public:
  Loads(const ptx::Function& function, const Flow& flow, bool is_debug)
      : statements_(function.statements),
        flow_(flow),
        is_debug_(is_debug),
        readers_(function.registers.size()) {
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      for (const std::uint32_t reg : uses_.emplace_back(statements_[i]).read)
        readers_[reg].push_back(i);
    }
  }

  // Without optimisation a value wanders through calls, variables and flags, where it cannot be
  // followed. It then gets the benefit of the doubt, and the optimised code has the last word.
  bool is_polled(std::size_t load) const {
    std::set<std::size_t> seen;
    for (std::vector<std::size_t> left{load}; !left.empty();) {
      const std::size_t i = left.back();
      left.pop_back();
      if (!seen.insert(i).second) continue;
      const Statement& statement = statements_[i];
      if (statement.name() == "bra" &&
          (is_debug_ || flow_.blocks[flow_.block_of[i]].may_leave_loop)) {
        return true;
      }
      if (statement.opcode.starts_with("st.param")) return true;
      if (is_debug_ && statement.name() == "st" && !has_modifier(statement, ".volatile"))
        return true;
      for (const std::uint32_t reg : uses_[i].written) {
        left.insert(left.end(), readers_[reg].begin(), readers_[reg].end());
      }
    }
    return false;
  }

  // For each statement, whether its result goes through registers to a branch out of a loop.
  std::vector<bool> may_end_loop() const {
    std::vector<std::vector<std::size_t>> writers(readers_.size());
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      for (const std::uint32_t reg : uses_[i].written) writers[reg].push_back(i);
      if (statements_[i].name() == "bra" && flow_.blocks[flow_.block_of[i]].may_leave_loop)
        left.push_back(i);
    }
    std::vector<bool> found(statements_.size());
    while (!left.empty()) {
      const std::size_t i = left.back();
      left.pop_back();
      if (found[i]) continue;
      found[i] = true;
      // A function's result is taken to come from its arguments, which are stored just before.
      if (statements_[i].opcode.starts_with("ld.param")) {
        for (std::size_t j = i; j > 0 && is_part_of_call(statements_[j - 1]); --j)
          left.push_back(j - 1);
      }
      if (statements_[i].name() == "ld") continue;
      for (const std::uint32_t reg : uses_[i].read)
        left.insert(left.end(), writers[reg].begin(), writers[reg].end());
    }
    return found;
  }

  bool is_only_copied(std::size_t load) const {
    return std::ranges::all_of(uses_[load].written, [&](std::uint32_t reg) {
      return std::ranges::all_of(readers_[reg], [&](std::size_t i) {
        const Statement& user = statements_[i];
        return user.name() == "st" && !user.opcode.starts_with("st.param") &&
               !user.operands.empty() && !user.operands[0].parts.empty() &&
               user.operands[0].parts[0].index != reg;
      });
    });
  }

  bool is_stored_back(std::size_t load) const {
    for (std::size_t i = load + 1; i < flow_.blocks[flow_.block_of[load]].end; ++i) {
      const Statement& store = statements_[i];
      if (store.name() != "st" || store.operands.empty()) continue;
      if (is_same_address(store.operands[0], statements_[load].operands[1])) return true;
    }
    return false;
  }

 private:
  const std::vector<Statement>& statements_;
  const Flow& flow_;
  bool is_debug_;
  std::vector<Uses> uses_;
  std::vector<std::vector<std::size_t>> readers_;
};

}  // namespace

bool has_result(const Statement& statement) {
  const std::string_view name = statement.name();
  if (name == "bar" || name == "barrier") return has_modifier(statement, ".red");
  return !statement.operands.empty() && statement.operands[0].kind != Kind::address &&
         name != "call" && name != "brx" && name != "nanosleep";
}

Uses::Uses(const Statement& statement) {
  if (statement.guard && statement.guard->kind == Kind::reg) read.push_back(statement.guard->index);
  for (std::size_t i = 0; i < statement.operands.size(); ++i) {
    std::vector<std::uint32_t>& list = i == 0 && has_result(statement) ? written : read;
    ptx::for_each_operand(statement.operands[i], [&](const ptx::Operand& operand) {
      if (operand.kind == Kind::reg) list.push_back(operand.index);
    });
  }
  // It adds to its result.
  if (statement.name() == "wgmma") read.insert(read.end(), written.begin(), written.end());
}

std::vector<LoadHints> load_hints(const ptx::Function& function, const Flow& flow, bool is_debug) {
  const Loads loads(function, flow, is_debug);
  std::vector<LoadHints> hints(function.statements.size());
  const std::vector<bool> may_end_loop = loads.may_end_loop();
  // The compiler may peel a loop's first poll off. It is then known by its place in the source.
  std::map<std::tuple<int, int, int>, std::vector<std::size_t>> fresh_loads;
  for (std::size_t i = 0; i < hints.size(); ++i) {
    const Statement& load = function.statements[i];
    if (load.name() == "atom") hints[i].is_polled = loads.is_polled(i);
    if (load.name() != "ld" || load.operands.size() < 2 || has_modifier(load, ".param")) continue;
    hints[i] = {false, loads.is_only_copied(i), loads.is_stored_back(i), may_end_loop[i]};
    if (!has_modifier(load, ".volatile") && !has_modifier(load, ".cg") &&
        !has_modifier(load, ".cv")) {
      continue;
    }
    const ptx::Location at =
        load.location < 0 ? ptx::Location{} : function.locations[load.location];
    fresh_loads[{at.file, at.line, at.column}].push_back(i);
  }
  for (const auto& [place, alike] : fresh_loads) {
    const bool is_polled =
        std::ranges::any_of(alike, [&](std::size_t i) { return loads.is_polled(i); });
    for (const std::size_t i : alike) hints[i].is_polled = is_polled && !hints[i].is_stored_back;
  }
  return hints;
}

}  // namespace sim
