// cp.async. A copy may land at any time between its start and the wait for it. So its target counts
// as written at both, and holds poison in between.
#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/mbarrier.hpp"

namespace sim {
namespace {

constexpr AccessKind copying{.reads = true, .is_only_copied = true};
constexpr AccessKind departure{.writes = true, .issues_async_copy = true};
constexpr AccessKind landing{.writes = true, .completes_async_copy = true};

struct StartCopy {
  AddressOperand to;
  AddressOperand from;
  u32 width;
  Register<u32> source_bytes;  // the rest are zeros

  void operator()(Warp& warp, Lanes lanes) const {
    PendingCopy& copy = warp.pending_copies.emplace_back(
        PendingCopy{warp.actor().site, 0, width, {}, {}, warp.committed_groups});
    read(warp, lanes, copy);

    WarpAccess access(warp, departure, width);
    to.evaluate(warp, access.addresses);
    copy.targets = access.addresses;
    const std::array poison{poison_bits, poison_bits};
    while (lanes != 0) {
      const Part part = access.take_part(lanes);
      if (part.memory == nullptr) continue;
      for (const int lane : EachLane{part.lanes})
        std::memcpy(access.pointer(part, lane), poison.data(), width);
      access.tell(part, part.lanes);
      copy.lanes |= part.lanes;
    }
  }

  void read(Warp& warp, Lanes lanes, PendingCopy& copy) const {
    const Values<u32> bytes = warp.registers[source_bytes];
    Lanes whole = 0;
    for (const int lane : EachLane{lanes}) whole |= bytes[lane] >= width ? lane_bit[lane] : 0;
    WarpAccess access(warp, copying, width);
    from.evaluate(warp, access.addresses);
    access.load(whole, copy.values.data(), sizeof copy.values[0]);

    WarpAccess bytewise(warp, copying, 1);
    for (const int lane : EachLane{lanes & ~whole}) {
      for (u32 i = 0; i < bytes[lane]; ++i) {
        bytewise.addresses[lane] = access.addresses[lane] + i;
        bytewise.load(lane_bit[lane], &copy.values[lane][i], 0);
      }
    }
  }
};

void commit(Warp& warp, Lanes lanes) {
  for (const int lane : EachLane{lanes}) ++warp.committed_groups[lane];
}

// Lands the lanes' copies, but for their newest groups and what is not committed.
void land_copies(Warp& warp, Lanes lanes, std::uint32_t groups_left) {
  for (PendingCopy& copy : warp.pending_copies) {
    Lanes due = 0;
    for (const int lane : EachLane{lanes & copy.lanes}) {
      if (warp.committed_groups[lane] - copy.groups[lane] > groups_left) due |= lane_bit[lane];
    }
    WarpAccess access(warp, landing, copy.width, copy.site);
    access.addresses = copy.targets;
    access.store(due, copy.values.data(), sizeof copy.values[0]);
    copy.lanes &= ~due;
  }
  std::erase_if(warp.pending_copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

void land_all_copies(Warp& warp, Lanes lanes) {
  commit(warp, lanes);
  land_copies(warp, lanes, 0);
}

void start_copy(Decoder& decoder) {
  decoder.expect_any({"shared", "shared::cta"});
  decoder.expect_any({"global"});
  const bool has_policy = decoder.accept("L2::cache_hint");
  access_kind_of(decoder, true, false);
  const auto width = static_cast<u32>(decoder.literal(2));
  if (width != 4 && width != 8 && width != 16) decoder.refuse();
  Register<u32> bytes = decoder.constant<u32>(width);
  if (decoder.operand_count() > (has_policy ? 4 : 3)) {
    bytes = decoder.bits_in(decoder.operand(3)) == 1
                ? value(
                      decoder, [=](bool ignores) { return ignores ? 0 : width; },
                      decoder.source<bool>(3))
                : decoder.source<u32>(3);
  }
  decoder.emit(StartCopy{{decoder, 0, "shared"}, {decoder, 1, "global"}, width, bytes});
}

void copy(Decoder& decoder) {
  decoder.expect_any({"async"});
  if (decoder.accept("commit_group")) {
    decoder.emit([](Warp& warp, Lanes lanes) { commit(warp, lanes); });
  } else if (decoder.accept("wait_group")) {
    decoder.emit(
        [left = decoder.literal(0)](Warp& warp, Lanes lanes) { land_copies(warp, lanes, left); });
  } else if (decoder.accept("wait_all")) {
    decoder.emit([](Warp& warp, Lanes lanes) { land_all_copies(warp, lanes); });
  } else if (decoder.accept("mbarrier")) {
    decoder.emit([](Warp& warp, Lanes lanes) { land_all_copies(warp, lanes); });
    arrive_for_copies(decoder);
  } else {
    start_copy(decoder);
  }
}

}  // namespace

Family async_copies() { return {{"cp", copy}}; }

}  // namespace sim
