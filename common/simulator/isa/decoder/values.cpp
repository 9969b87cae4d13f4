#include "common/simulator/isa/decoder/values.hpp"

#include <algorithm>
#include <utility>

#include "common/simulator/isa/decoder/uses.hpp"

namespace sim {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Statement;

// Marks what is computed from a marked register by statements that `carries`, wherever they are.
template <typename Carries>
void spread(const ptx::Function& function, std::vector<bool>& is_marked, Carries carries) {
  std::vector<Uses> uses;
  for (const Statement& statement : function.statements) {
    if (carries(statement)) uses.emplace_back(statement);
  }
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Uses& use : uses) {
      if (std::ranges::none_of(use.read, [&](std::uint32_t reg) { return is_marked[reg]; }))
        continue;
      for (const std::uint32_t reg : use.written) {
        has_grown = has_grown || !is_marked[reg];
        is_marked[reg] = true;
      }
    }
  }
}

class Comparisons {
 public:
  Comparisons(const ptx::Function& function, const Flow& flow)
      : statements_(function.statements), flow_(flow), writers_(function.registers.size()) {
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      for (const std::uint32_t reg : Uses(statements_[i]).written) writers_[reg].push_back(i);
    }
    for (const std::set<std::size_t>& loop : flow.loops) examine(loop);
  }

  std::map<std::size_t, NarrowComparison> found;

 private:
  void examine(const std::set<std::size_t>& loop) {
    const auto is_held = [&](std::size_t block) { return loop.contains(block); };
    std::vector<const Statement*> ways_out;
    for (const std::size_t member : loop) {
      const BasicBlock& block = flow_.blocks[member];
      if (block.first == block.end) continue;
      const Statement& last = statements_[block.end - 1];
      if (!std::ranges::all_of(block.successors, is_held) || last.name() == "ret" ||
          last.name() == "exit") {
        ways_out.push_back(&last);
      }
    }
    if (ways_out.size() != 1) return;
    const Statement& branch = *ways_out[0];
    if (branch.name() != "bra" || !branch.guard || branch.guard->kind != Kind::reg ||
        branch.operands.empty() || branch.operands[0].kind != Kind::label ||
        writers_[branch.guard->index].size() != 1) {
      return;
    }
    const std::size_t place = writers_[branch.guard->index][0];
    const Statement& test = statements_[place];
    if (test.name() != "setp" || !test.opcode.ends_with("64") || test.opcode.ends_with("f64") ||
        test.operands.size() != 3 || test.operands[0].kind != Kind::reg || test.guard) {
      return;
    }
    const auto is_in_loop = [&](std::size_t i) { return is_held(flow_.block_of[i]); };
    for (const std::size_t side : {1, 2}) {
      const ptx::Operand& bound = test.operands[side];
      if (bound.kind == Kind::reg && std::ranges::none_of(writers_[bound.index], is_in_loop) &&
          is_widened(test.operands[3 - side])) {
        found[place] = {side, is_in_loop(branch.operands[0].index) != branch.guard->negated};
      }
    }
  }

  bool is_widened(const ptx::Operand& value) const {
    const auto widens = [&](std::size_t i) {
      const std::string_view opcode = statements_[i].opcode;
      return opcode == "cvt.u64.u32" || opcode == "cvt.s64.s32";
    };
    return value.kind == Kind::reg && !writers_[value.index].empty() &&
           std::ranges::all_of(writers_[value.index], widens);
  }

  const std::vector<Statement>& statements_;
  const Flow& flow_;
  std::vector<std::vector<std::size_t>> writers_;  // by register
};

}  // namespace

bool is_load(const Statement& statement) {
  static const auto& names = *new std::set<std::string_view>{
      "ld", "ldu", "atom", "tex", "tld4", "suld", "ldmatrix", "wmma", "mbarrier"};
  return names.contains(statement.name()) && !statement.opcode.starts_with("ld.param");
}

std::vector<bool> computed_from(const ptx::Function& function,
                                const std::function<bool(std::size_t)>& is_source) {
  std::vector<bool> is_marked(function.registers.size());
  for (std::size_t i = 0; i < function.statements.size(); ++i) {
    if (!is_source(i)) continue;
    for (const std::uint32_t reg : Uses(function.statements[i]).written) is_marked[reg] = true;
  }
  spread(function, is_marked, [](const Statement&) { return true; });
  return is_marked;
}

bool is_data_dependent(const ptx::Function& function) {
  for (const Statement& statement : function.statements) {
    if (statement.name() == "call" || statement.name() == "brx") return true;
  }
  const std::vector<bool> is_loaded =
      computed_from(function, [&](std::size_t i) { return is_load(function.statements[i]); });

  bool is_steered = false;
  const auto steers = [&](const ptx::Operand& operand) {
    is_steered = is_steered || (operand.kind == Kind::reg && is_loaded[operand.index]);
  };
  for (const Statement& statement : function.statements) {
    if (statement.guard) steers(*statement.guard);
    for (const ptx::Operand& operand : statement.operands) {
      if (operand.kind == Kind::address) ptx::for_each_operand(operand, steers);
    }
  }
  return is_steered;
}

std::vector<std::uint64_t> compared_constants(const ptx::Function& function) {
  std::vector<std::uint64_t> constants;
  for (const Statement& statement : function.statements) {
    for (const ptx::Operand& operand : statement.operands) {
      if (statement.name() == "setp" && operand.kind == Kind::integer)
        constants.push_back(operand.value);
    }
  }
  return constants;
}

std::vector<bool> may_be_unset(const ptx::Function& function) {
  std::vector<bool> is_doubtful(function.registers.size());
  std::vector<bool> is_written(function.registers.size());
  for (const Statement& statement : function.statements) {
    const Uses uses(statement);
    for (const std::uint32_t reg : uses.read)
      is_doubtful[reg] = is_doubtful[reg] || !is_written[reg];
    for (const std::uint32_t reg : uses.written) {
      is_written[reg] = true;
      if (statement.name() == "ld" && !function.is_kernel) is_doubtful[reg] = true;
      if (is_load(statement)) is_doubtful[reg] = true;
    }
  }
  spread(function, is_doubtful,
         [](const Statement& statement) { return statement.name() == "mov"; });
  return is_doubtful;
}

std::map<std::size_t, NarrowComparison> narrow_comparisons(const ptx::Function& function,
                                                           const Flow& flow) {
  return Comparisons(function, flow).found;
}

}  // namespace sim
