#include "common/simulator/plugins/probe/ptxas.hpp"

#include <algorithm>

#include "common/simulator/isa/decoder/values.hpp"

namespace profile {
namespace {

constexpr std::size_t most_statements_unrolled = 64;

// The register that an access's address starts from, and the offset.
std::optional<std::pair<std::uint32_t, std::uint64_t>> place_in(
    const sim::ptx::Statement& statement) {
  using sim::ptx::Operand;
  const auto address =
      std::ranges::find(statement.operands, Operand::Kind::address, &Operand::kind);
  if (address == statement.operands.end() || address->parts[0].kind != Operand::Kind::reg)
    return std::nullopt;
  return std::pair(address->parts[0].index, address->value);
}

bool is_plain_load(const Cost& cost) {
  const std::string_view opcode = cost.statement->opcode;
  return opcode.starts_with("ld.shared") || opcode.starts_with("ld.global");
}

bool has_short_constant_length(std::span<const Cost> body) {
  constexpr std::uint64_t longest = 256;
  const auto ends_loop = [&](const Cost& cost) {
    const sim::ptx::Statement& statement = *cost.statement;
    return statement.name() == "setp" && body.back().statement->guard &&
           cost.uses.written[0] == body.back().statement->guard->index &&
           statement.operands.back().kind == sim::ptx::Operand::Kind::integer &&
           statement.operands.back().value - 1 < longest;
  };
  return std::ranges::any_of(body, ends_loop);
}

}  // namespace

void hoist_loads(const sim::ptx::Function& function, const sim::Flow& flow,
                 std::vector<Cost>& costs) {
  for (auto inner = flow.loops.begin(); inner != flow.loops.end(); ++inner) {
    const sim::BasicBlock& block = flow.blocks[*inner->begin()];
    const std::span body = std::span(costs).subspan(block.first, block.end - block.first);
    // Inner loops come after those around them.
    const auto outer =
        std::find_if(std::make_reverse_iterator(inner), flow.loops.rend(),
                     [&](const auto& loop) { return loop.contains(*inner->begin()); });
    if (inner->size() != 1 || outer == flow.loops.rend() || !has_short_constant_length(body))
      continue;

    std::set<std::uint32_t> set_outside;
    bool only_loads = true;
    for (std::size_t i = 0; i < costs.size(); ++i) {
      if (!outer->contains(flow.block_of[i])) {
        set_outside.insert(costs[i].uses.written.begin(), costs[i].uses.written.end());
      } else if (costs[i].role != Cost::Role::computes && !is_plain_load(costs[i])) {
        only_loads = only_loads && costs[i].statement->name() == "bra";
      }
    }
    if (!only_loads) continue;
    const std::vector<bool> changes = sim::computed_from(function, [&](std::size_t i) {
      const auto is_carried = [&](std::uint32_t reg) { return set_outside.contains(reg); };
      return outer->contains(flow.block_of[i]) &&
             (is_plain_load(costs[i]) || std::ranges::any_of(costs[i].uses.written, is_carried));
    });
    for (Cost& cost : body) {
      const auto place = place_in(*cost.statement);
      if (is_plain_load(cost) && place && !changes[place->first])
        cost.is_hoisted = true, cost.counts = {};
    }
  }
}

void drop_repeated_loads(const sim::Flow& flow, std::vector<Cost>& costs) {
  for (const sim::BasicBlock& block : flow.blocks) {
    std::map<std::uint32_t, std::set<std::pair<std::uint64_t, std::string_view>>> loaded;
    for (Cost& cost : std::span(costs).subspan(block.first, block.end - block.first)) {
      if (cost.role != Cost::Role::computes && !is_plain_load(cost)) loaded.clear();
      const auto place = place_in(*cost.statement);
      if (is_plain_load(cost) && place && !cost.statement->guard &&
          !loaded[place->first].emplace(place->second, cost.statement->opcode).second)
        cost.is_repeated = true, cost.counts = {};
      for (const std::uint32_t reg : cost.uses.written) loaded.erase(reg);
    }
  }
}

void unroll_small_loops(const sim::ptx::Function& function, const sim::Flow& flow,
                        std::vector<Cost>& costs) {
  for (const std::set<std::size_t>& loop : flow.loops) {
    const sim::BasicBlock& block = flow.blocks[*loop.begin()];
    const std::size_t size = block.end - block.first;
    if (loop.size() != 1 || size < 2 || size > most_statements_unrolled ||
        function.not_to_unroll.contains(block.first))
      continue;
    const std::span body = std::span(costs).subspan(block.first, size - 1);
    const auto can_move = [](const Cost& cost) {
      return cost.role == Cost::Role::computes || is_plain_load(cost) || cost.is_read_only;
    };
    const std::vector<bool> is_loaded = sim::computed_from(function, [&](std::size_t i) {
      return i >= block.first && i < block.end && sim::is_load(function.statements[i]);
    });
    Cost& branch = costs[block.end - 1];
    if (!std::ranges::all_of(body, can_move) || !branch.statement->guard ||
        is_loaded[branch.statement->guard->index])
      continue;
    const auto writer_of = [&](std::uint32_t reg) {
      return std::ranges::find_if(
          body, [&](const Cost& cost) { return std::ranges::count(cost.uses.written, reg) > 0; });
    };
    const auto is_counter = [&](std::uint32_t reg) {
      const auto step = writer_of(reg);
      return step != body.end() && step->statement->name() == "add" &&
             step->statement->operands.back().kind == sim::ptx::Operand::Kind::integer;
    };
    const auto comparison = writer_of(branch.statement->guard->index);
    if (comparison == body.end() || std::ranges::none_of(comparison->uses.read, is_counter))
      continue;
    branch.is_unrolled = true;
    branch.counts.instructions = 0.25;
    comparison->counts = {};
  }
}

// In a loop, an index that was loaded before the loop only says where to start.
void mark_gathers(const sim::ptx::Function& function, const sim::Flow& flow,
                  std::vector<Cost>& costs) {
  std::set<std::size_t> in_loops;
  for (const std::set<std::size_t>& loop : flow.loops) in_loops.insert(loop.begin(), loop.end());
  const auto indices = [&](bool only_in_loops) {
    return sim::computed_from(function, [&](std::size_t i) {
      return function.statements[i].opcode.starts_with("ld.global") &&
             (!only_in_loops || in_loops.contains(flow.block_of[i]));
    });
  };
  const std::array is_index{indices(false), indices(true)};
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const auto place = place_in(function.statements[i]);
    costs[i].is_gather =
        place && is_index[in_loops.contains(flow.block_of[i]) ? 1 : 0][place->first];
  }
}

}  // namespace profile
