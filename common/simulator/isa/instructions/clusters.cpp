// Addresses in the shared memory of a cluster's other blocks.
#include "common/simulator/engine/block.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

// What turns the instruction's address into a generic one.
Address base_of_address(Decoder& decoder) {
  return decoder.accept("shared::cluster") ? addresses::shared : 0;
}

void map_address(Decoder& decoder) {
  with_cell(decoder.type(), [&]<typename T>(T) {
    decoder.emit([base = base_of_address(decoder), address = decoder.source<T>(1),
                  rank = decoder.source<u32>(2),
                  target = decoder.target<T>(0)](Warp& warp, Lanes lanes) {
      const Registers& registers = warp.registers;
      registers.set_each(target, lanes, [&](int lane) {
        return warp.block().in_block(registers[rank][lane], base + registers[address][lane]) - base;
      });
    });
  });
}

void rank_of_address(Decoder& decoder) {
  decoder.type();
  decoder.emit([base = base_of_address(decoder), address = decoder.source<u64>(1),
                target = decoder.target<u32>(0)](Warp& warp, Lanes lanes) {
    const Block& block = warp.block();
    warp.registers.set_each(target, lanes, [&](int lane) {
      return block.rank_of_window(base + warp.registers[address][lane]).value_or(block.rank());
    });
  });
}

}  // namespace

Family clusters() { return {{"mapa", map_address}, {"getctarank", rank_of_address}}; }

}  // namespace sim
