#include "common/simulator/isa/decoder/flow.hpp"

#include <algorithm>
#include <set>

namespace sim {
namespace {

using Blocks = std::vector<std::size_t>;

Blocks labels_in(const ptx::Statement& statement) {
  Blocks labels;
  ptx::for_each_operand(statement, [&](const ptx::Operand& operand) {
    if (operand.kind == ptx::Operand::Kind::label) labels.push_back(operand.index);
  });
  return labels;
}

bool ends_block(const ptx::Statement& statement) {
  static const auto& names = *new std::set<std::string_view>{"bra", "brx", "ret", "exit", "trap"};
  return names.contains(statement.name());
}

// Tarjan's strongly connected components, among some of the blocks. Edges to the head are left out,
// so that the loops inside a loop come apart. Each component ends with the block that it is entered
// by, and comes before those that lead to it.
class Components {
 public:
  Components(const std::vector<BasicBlock>& blocks, const Blocks& members, std::size_t head)
      : blocks_(blocks), head_(head) {
    for (const std::size_t member : members) numbers_[member] = unvisited;
    visit(head);
  }

  std::vector<Blocks> found;

 private:
  static constexpr std::size_t unvisited = 0;
  static constexpr std::size_t done = SIZE_MAX;

  std::size_t visit(std::size_t block) {
    const std::size_t number = numbers_[block] = ++count_;
    std::size_t lowest = number;
    stack_.push_back(block);
    for (const std::size_t next : blocks_[block].successors) {
      const auto known = numbers_.find(next);
      if (next == head_ || known == numbers_.end()) continue;
      lowest = std::min(lowest, known->second == unvisited ? visit(next) : known->second);
    }
    if (lowest != number) return lowest;
    Blocks& component = found.emplace_back();
    do {
      component.push_back(stack_.back());
      numbers_[stack_.back()] = done;
      stack_.pop_back();
    } while (component.back() != block);
    return done;
  }

  const std::vector<BasicBlock>& blocks_;
  std::size_t head_;
  std::map<std::size_t, std::size_t> numbers_;
  std::size_t count_ = 0;
  Blocks stack_;
};

bool leads_to(const BasicBlock& block, std::size_t next) {
  return std::ranges::count(block.successors, next) > 0;
}

void lay_out(Flow& flow, const Blocks& members, std::size_t head);

void lay_out_loop(Flow& flow, const Blocks& loop) {
  const std::size_t head = loop.back();
  const std::set<std::size_t> inside(loop.begin(), loop.end());
  flow.loops.push_back(inside);
  lay_out(flow, loop, head);
  bool needs_latch = false;
  for (const std::size_t member : loop) {
    BasicBlock& block = flow.blocks[member];
    for (const std::size_t next : block.successors) block.may_leave_loop |= !inside.contains(next);
    const bool is_last = flow.order.back().block == member && !flow.order.back().is_latch;
    needs_latch = needs_latch || (leads_to(block, head) && !is_last);
  }
  if (needs_latch) flow.order.push_back({head, true});
}

void lay_out(Flow& flow, const Blocks& members, std::size_t head) {
  const std::vector<Blocks> components = Components(flow.blocks, members, head).found;
  for (auto component = components.rbegin(); component != components.rend(); ++component) {
    const std::size_t first = component->back();
    if (first != head && (component->size() > 1 || leads_to(flow.blocks[first], first))) {
      lay_out_loop(flow, *component);
    } else {
      flow.order.push_back({first});
    }
  }
}

}  // namespace

Flow::Flow(const ptx::Function& function) {
  const std::vector<ptx::Statement>& statements = function.statements;
  std::set<std::size_t> starts{0, statements.size()};
  for (std::size_t i = 0; i < statements.size(); ++i) {
    if (!ends_block(statements[i])) continue;
    starts.insert(i + 1);
    for (const std::size_t label : labels_in(statements[i])) starts.insert(label);
  }
  // An empty block comes first, so that the start of the function is never the head of a loop.
  blocks.push_back({.successors = {1}, .falls_through = true});
  for (std::size_t i = 0; i <= statements.size(); ++i) {
    if (starts.contains(i)) blocks.push_back({i, i});
    block_of.push_back(blocks.size() - 1);
    blocks.back().end = std::min(i + 1, statements.size());
  }
  Blocks all{0, blocks.size() - 1};
  for (std::size_t i = 1; i + 1 < blocks.size(); ++i) {
    const ptx::Statement& last = statements[blocks[i].end - 1];
    for (const std::size_t label : labels_in(last)) blocks[i].successors.push_back(block_of[label]);
    blocks[i].falls_through = !ends_block(last) || last.guard;
    if (blocks[i].falls_through) blocks[i].successors.push_back(i + 1);
    all.push_back(i);
  }
  lay_out(*this, all, 0);
}

}  // namespace sim
