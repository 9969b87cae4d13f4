// Calls, returns and the ends of threads.
#include "common/simulator/engine/block.hpp"
#include "common/simulator/isa/instructions/builtins.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

using Kind = ptx::Operand::Kind;

std::vector<Extent> extents_in(const Decoder& decoder, std::size_t index) {
  std::vector<Extent> extents;
  if (index >= decoder.operand_count() || decoder.operand(index).kind != Kind::list) return extents;
  for (const ptx::Operand& variable : decoder.parts(index)) {
    const std::optional<Extent> extent = decoder.symbols.in_frame(variable);
    if (!extent) decoder.refuse();
    extents.push_back(*extent);
  }
  return extents;
}

void call_builtin(Warp& warp, Lanes lanes, Builtin builtin, const Linkage& linkage) {
  const std::size_t frame = warp.present_call().frame;
  const auto bytes_of = [](u64& value, Extent extent) {
    return std::as_writable_bytes(std::span(&value, 1))
        .first(std::min<std::size_t>(extent.bytes, sizeof value));
  };
  for (const int lane : EachLane{lanes}) {
    std::array<u64, 4> values{};
    for (std::size_t i = 0; i < std::min(values.size(), linkage.arguments.size()); ++i) {
      warp.stack.read(frame + linkage.arguments[i].offset, lane,
                      bytes_of(values[i], linkage.arguments[i]));
    }
    u64 result = builtin(warp, lane, values);
    for (const Extent extent : linkage.results)
      warp.stack.write(frame + extent.offset, lane, bytes_of(result, extent));
  }
}

void call_through_pointers(Warp& warp, Lanes lanes, const PerLane<u64>& pointers,
                           const Linkage& linkage) {
  const std::map<Address, DecodedFunction>& functions = warp.block().grid().kernel->functions;
  while (lanes != 0) {
    const auto callee = functions.find(pointers[first_of(lanes)]);
    if (callee == functions.end()) warp.trap(first_of(lanes), Problem::bad_call);
    Lanes same = 0;
    for (const int lane : EachLane{lanes})
      same |= pointers[lane] == callee->first ? lane_bit[lane] : 0;
    warp.call(callee->second, linkage, same);
    lanes &= ~same;
  }
}

// call (results), function, (arguments)
void call(Decoder& decoder) {
  decoder.accept("uni");
  const std::size_t index = decoder.operand(0).kind == Kind::list ? 1 : 0;
  const Linkage linkage{extents_in(decoder, index + 1), extents_in(decoder, 0)};
  const ptx::Operand& callee = decoder.operand(index);
  const auto& functions = decoder.symbols.kernel.functions;
  const auto known = functions.find(decoder.symbols.module.address_of(callee.name).value_or(0));
  if (callee.kind == Kind::reg) {
    decoder.emit([linkage, pointer = decoder.source<u64>(callee)](Warp& warp, Lanes lanes) {
      // A copy, because a call can move the registers.
      call_through_pointers(warp, lanes, PerLane<u64>(*warp.registers.at<PerLane<u64>>(pointer)),
                            linkage);
    });
  } else if (known != functions.end()) {
    decoder.emit([linkage, code = &known->second](Warp& warp, Lanes lanes) {
      warp.call(*code, linkage, lanes);
    });
  } else if (const Builtin builtin = builtin_named(callee.name)) {
    decoder.emit([=](Warp& warp, Lanes lanes) { call_builtin(warp, lanes, builtin, linkage); });
  } else if (callee.name.starts_with("__cudaCDP")) {
    throw ptx::Error(decoder.line(), "kernels that launch kernels");
  } else {
    throw ptx::Error(decoder.line(), ptx::plain_name(callee.name) + " in a kernel");
  }
}

void return_from_call(Decoder& decoder) {
  decoder.accept("uni");
  decoder.emit([](Warp& warp, Lanes lanes) { warp.return_from_call(lanes); });
}

void exit_thread(Decoder& decoder) {
  decoder.emit([](Warp& warp, Lanes lanes) { warp.exit(lanes); });
}

void trap(Decoder& decoder) {
  decoder.emit([](Warp& warp, Lanes lanes) {
    // Cooperative groups trap when a grid has been given no memory for its barrier.
    const bool lacks_barrier =
        warp.block().grid().grid_barrier == 0 && is_in_cooperative_groups(warp.actor().site);
    warp.trap(first_of(lanes), lacks_barrier ? Problem::grid_barrier : Problem::trap);
  });
}

}  // namespace

Family calls() {
  return {{"call", call},
          {"ret", return_from_call},
          {"exit", exit_thread},
          {"trap", trap},
          {"brkpt", trap}};
}

}  // namespace sim
