// A warp's calls: their registers, their frames, and the traces that they make.
#include <algorithm>

#include "common/simulator/engine/block.hpp"

namespace sim {
namespace {

constexpr std::uint32_t deepest_call = 4096;

void copy(Stack& stack, std::size_t to_frame, const std::vector<Extent>& to, std::size_t from_frame,
          const std::vector<Extent>& from, Lanes lanes) {
  for (std::size_t i = 0; i < std::min(to.size(), from.size()); ++i) {
    stack.copy(to_frame + to[i].offset, from_frame + from[i].offset,
               std::min(to[i].bytes, from[i].bytes), lanes);
  }
}

// A card makes room by itself for any calls but those that recurse.
std::size_t recursion_bytes(const Call& call, const MachineCode& machine_code) {
  bool recurses = call.caller->recursion_bytes != 0;
  for (const Call* outer = call.caller; outer != nullptr && !recurses; outer = outer->caller)
    recurses = outer->code == call.code;
  const auto frame = machine_code.frame_bytes.find(call.code->symbol);
  return call.caller->recursion_bytes +
         (recurses && frame != machine_code.frame_bytes.end() ? frame->second : 0);
}

}  // namespace

void Warp::call(const DecodedFunction& callee, const Linkage& linkage, Lanes lanes) {
  Call& caller = *path_.call;
  std::unique_ptr<Call>& known = caller.callees[{path_.next, &callee}];
  if (!known) {
    known = std::make_unique<Call>(Call{&callee, &caller, &linkage, path_.next, caller.depth + 1});
    for (std::size_t bank = 0; bank < register_banks; ++bank) {
      known->registers[bank] = caller.registers[bank] + caller.code->register_bytes[bank];
    }
    known->frame = caller.frame + caller.code->frame_bytes;
    known->recursion_bytes = recursion_bytes(*known, block_.grid().kernel->on_card);
  }
  if (known->recursion_bytes > block_.grid().stack_bytes)
    trap(first_of(lanes), Problem::past_stack_limit, std::to_string(block_.grid().stack_bytes));
  if (known->depth > deepest_call || known->frame + callee.frame_bytes > addresses::stack_bytes) {
    trap(first_of(lanes), Problem::stack_overflow);
  }
  make_room(*known);
  copy(stack, known->frame, callee.parameters, caller.frame, linkage.arguments, lanes);
  split_off({.lanes = lanes, .call = known.get(), .last_poll = path_.last_poll});
}

void Warp::return_from_call(Lanes lanes) {
  const Call& call = *path_.call;
  if (call.caller == nullptr) return exit(lanes);
  copy(stack, call.caller->frame, call.linkage->results, call.frame, call.code->results, lanes);
  split_off(
      {.lanes = lanes, .next = call.return_to, .call = call.caller, .last_poll = path_.last_poll});
}

void Warp::make_room(const Call& call) {
  for (std::size_t bank = 0; bank < register_banks; ++bank) {
    const std::size_t bytes = call.registers[bank] + call.code->register_bytes[bank];
    if (banks_[bank].size() * sizeof(CacheLine) < bytes) {
      banks_[bank].resize(bytes / sizeof(CacheLine) + 1);
    }
  }
  stack.grow_to(call.frame + call.code->frame_bytes);
}

void Warp::bind(const Call& call) {
  for (std::size_t bank = 0; bank < register_banks; ++bank) {
    registers.banks[bank] =
        reinterpret_cast<std::byte*>(banks_[bank].data()) + call.registers[bank];
  }
  registers.banks.back() =
      reinterpret_cast<std::byte*>(const_cast<CacheLine*>(call.code->constants.data()));
}

// Of the instruction that the path began last.
FixedTrace Warp::trace_of(const Path& path) {
  FixedTrace trace{};
  std::size_t size = 0;
  std::uint32_t next = std::max(path.next, 1U);
  for (const Call* call = path.call; call != nullptr; next = call->return_to, call = call->caller) {
    for (const Frame& frame : call->code->traces[call->code->instructions[next - 1].trace]) {
      if (size == trace.size()) return trace;
      trace[size++] = frame;
    }
  }
  return trace;
}

Actor Warp::actor_at(const Path& path) {
  std::vector<const Site*>& sites = path.call->sites;
  if (sites.size() <= path.next) sites.resize(path.next + 1);
  const Site*& site = sites[path.next];
  if (site == nullptr) {
    const FixedTrace trace = trace_of(path);
    site = &context_.add_site({trace.begin(), std::ranges::find(trace, Frame{})});
  }
  return {block_.grid().operation, block_.slot(), block_.number(), index_, site};
}

}  // namespace sim
