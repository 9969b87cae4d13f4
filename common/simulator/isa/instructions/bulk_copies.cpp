#include "common/simulator/isa/instructions/bulk_copies.hpp"

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/tensor_boxes.hpp"

namespace sim {
namespace {

Address address_for(const Warp& warp, int lane, const AddressOperand& operand) {
  PerLane<Address> addresses;
  operand.evaluate(warp, addresses);
  return addresses[lane];
}

// The two sides of a copy. `outside` is a tensor map if there is a corner.
struct Sides {
  AddressOperand tile;
  AddressOperand outside;
  bool is_store;
  Type type = Type::b32;
  Register<u32> bytes = {};
  std::vector<Register<s32>> corner = {};

  BulkTransfer transfer(Warp& warp, int lane) const {
    const Address in_tile = address_for(warp, lane, tile);
    const Address other = address_for(warp, lane, outside);
    if (!corner.empty()) {
      TensorBox box{other, {}, in_tile, is_store};
      for (const Register<s32> coordinate : corner)
        box.corner.push_back(warp.registers[coordinate][lane]);
      return box.transfer(warp, lane);
    }
    const u32 size = warp.registers[bytes][lane];
    if (size % bulk_pack_bytes != 0) warp.fault({warp.actor(), lane, Problem::bulk_size, {size}});
    constexpr u32 past_any_block = 256 << 10;  // a longer copy is out of bounds by then
    BulkTransfer result{.type = type};
    for (u32 at = 0; at < std::min(size, past_any_block); at += bulk_pack_bytes)
      result.packs.push_back({in_tile + at, other + at});
    return result;
  }
};

Sides sides_of(Decoder& decoder) {
  const bool is_store = state_space_of(decoder) == "global";
  const std::string_view source_space = state_space_of(decoder);
  const bool has_map = decoder.accept("tensor");
  const std::size_t outside = is_store ? 0 : 1;
  Sides sides{{decoder, 1 - outside, "shared"},
              {decoder, outside, is_store ? "global" : source_space},
              is_store};
  decoder.accept("L2::cache_hint");
  if (!has_map) {
    if (decoder.next_type()) sides.type = decoder.type();
    sides.bytes = decoder.source<u32>(2);
    return sides;
  }
  decoder.expect_any({"1d", "2d", "3d", "4d", "5d"});
  decoder.accept("tile");
  ptx::for_each_operand(decoder.operand(outside).parts.back(), [&](const ptx::Operand& part) {
    if (part.parts.empty()) sides.corner.push_back(decoder.source<s32>(part));
  });
  return sides;
}

void start_load(Decoder& decoder, const Sides& sides) {
  decoder.expect_any({"mbarrier::complete_tx::bytes"});
  const std::size_t next = sides.corner.empty() ? 3 : 2;
  const AddressOperand address(decoder, next, "shared");
  std::optional<Register<u32>> receivers;
  if (decoder.accept("multicast::cluster")) receivers = decoder.source<u32>(next + 1);
  decoder.emit([=](Warp& warp, Lanes lanes) {
    for (const int lane : EachLane{lanes}) {
      const BulkTransfer transfer = sides.transfer(warp, lane);
      const Address barrier = address_for(warp, lane, address);
      if (!receivers) transfer.load(warp, lane, barrier);
      const u16 ranks = receivers ? warp.registers[*receivers][lane] : 0;
      for (const int rank : EachLane{ranks})
        transfer.load(warp, lane, barrier, rank, rank != first_of(ranks));
    }
  });
}

void start_store(Decoder& decoder, const Sides& sides) {
  decoder.expect_any({"bulk_group"});
  decoder.accept("noftz");
  const std::string_view name =
      decoder.accept("reduce")
          ? decoder.expect_any({"add", "min", "max", "inc", "dec", "and", "or", "xor"})
          : "";
  decoder.emit([=](Warp& warp, Lanes lanes) {
    std::vector<BulkTransfer::Pack> latest;
    for (const int lane : EachLane{lanes}) {
      const BulkTransfer transfer = sides.transfer(warp, lane);
      // In CUTLASS, all the lanes of a warp start the same store.
      if (name.empty() && std::exchange(latest, transfer.packs) == transfer.packs) continue;
      const UpdateFunction reduce =
          name.empty() ? UpdateFunction() : update_function(name, transfer.type, transfer.flushes);
      if (!name.empty() && !reduce)
        throw Unsupported{"this reduction on a tensor of that type", warp.actor().trace()};
      transfer.store(warp, lane, reduce);
    }
  });
}

// For the lanes' stores, but for their newest groups and what is not committed.
void wait_for_stores(Warp& warp, Lanes lanes, u32 groups_left, bool only_for_reads) {
  const auto is_due = [&](const PendingStore& store) {
    const int lane = store.work.by.sole_lane;
    return has(lanes, lane) && warp.async.store_groups[lane] - store.group > groups_left;
  };
  for (PendingStore& store : warp.async.stores) {
    if (!is_due(store)) continue;
    if (!only_for_reads) store.complete(warp);
    if (std::exchange(store.has_read, true)) continue;
    warp.context().observers.tell<&Observer::on_async_end>(
        AsyncEnd{store.work, warp.actor(), lane_bit[store.work.by.sole_lane]});
  }
  if (!only_for_reads) std::erase_if(warp.async.stores, is_due);
}

}  // namespace

void decode_bulk_copy(Decoder& decoder) {
  if (decoder.accept("prefetch")) {
    decoder.accept_rest();
  } else if (decoder.accept("commit_group")) {
    decoder.emit([](Warp& warp, Lanes lanes) {
      for (const int lane : EachLane{lanes}) ++warp.async.store_groups[lane];
    });
  } else if (decoder.accept("wait_group")) {
    decoder.emit(
        [left = decoder.literal(0), only_for_reads = decoder.accept("read")](
            Warp& warp, Lanes lanes) { wait_for_stores(warp, lanes, left, only_for_reads); });
  } else {
    const Sides sides = sides_of(decoder);
    sides.is_store ? start_store(decoder, sides) : start_load(decoder, sides);
  }
}

}  // namespace sim
