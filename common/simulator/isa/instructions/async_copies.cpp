// cp.async. A copy may land at any time between its start and the wait for it. So its target counts
// as written at both, and holds poison in between. The wait is the thread's own, or else any
// thread's for an mbarrier that the copy is tied to.
#include "common/simulator/isa/instructions/async_copies.hpp"

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/bulk_copies.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/mbarrier.hpp"

namespace sim {
namespace {

struct StartCopy {
  AddressOperand to;
  AddressOperand from;
  u32 width;
  Register<u32> source_bytes;  // the rest are zeros

  void operator()(Warp& warp, Lanes lanes) const {
    PendingCopy& copy = warp.pending_copies.emplace_back(
        PendingCopy{warp.actor().site, 0, width, {}, {}, {}, warp.committed_groups});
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
    for (const int lane : EachLane{lanes})
      copy.sources[lane] = bytes[lane] != 0 ? access.addresses[lane] : 0;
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
  warp.latest_commit = warp.actor().site;
}

// From here on, what the threads do is ordered after the copy.
void complete(Warp& warp, const PendingCopy& copy, Lanes lanes) {
  WarpAccess access(warp, landing, copy.width, copy.site);
  access.addresses = copy.targets;
  while (lanes != 0) {
    const Part part = access.take_part(lanes);
    access.tell(part, part.lanes);
  }
}

void land(Warp& warp, PendingCopy& copy, Lanes lanes) {
  copy.lanes &= ~lanes;
  WarpAccess access(warp, landing, copy.width, copy.site);
  access.addresses = copy.targets;
  while (lanes != 0) {
    const Part part = access.take_part(lanes);
    for (const int lane : EachLane{part.lanes})
      std::memcpy(access.pointer(part, lane), copy.values[lane].data(), copy.width);
    warp.context().observers.tell<&Observer::on_copy_landing>(
        CopyLanding{warp.block().slot(), part.region, part.lanes, copy.width, copy.targets.data()});
  }
}

void forget_landed(Warp& warp) {
  std::erase_if(warp.pending_copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

// Lands the lanes' copies, but for their newest groups and what is not committed.
void wait_for_copies(Warp& warp, Lanes lanes, std::uint32_t groups_left) {
  warp.latest_wait = warp.actor().site;
  for (PendingCopy& copy : warp.pending_copies) {
    Lanes due = 0;
    for (const int lane : EachLane{lanes & copy.lanes}) {
      if (warp.committed_groups[lane] - copy.groups[lane] > groups_left) due |= lane_bit[lane];
    }
    if (due == 0) continue;
    land(warp, copy, due);
    complete(warp, copy, due & ~copy.tied);
  }
  forget_landed(warp);
}

// The thread's arrival orders its copies before whoever gets past the barrier, and so completes
// them for the race check. Their bytes come only when somebody does get past.
void tie_copies(Warp& warp, Lanes lanes, const PerLane<Address>& barriers, Lanes phases) {
  for (PendingCopy& copy : warp.pending_copies) {
    const Lanes loose = lanes & copy.lanes & ~copy.tied;
    if (loose == 0) continue;
    complete(warp, copy, loose);
    blend(copy.barriers.data(), barriers.data(), loose);
    copy.phases |= phases & loose;
    copy.tied |= loose;
  }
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
  if (decoder.accept("bulk")) {
    decode_bulk_copy(decoder);
  } else if (decoder.accept("commit_group")) {
    decoder.emit([](Warp& warp, Lanes lanes) { commit(warp, lanes); });
  } else if (decoder.accept("wait_group")) {
    decoder.emit([left = decoder.literal(0)](Warp& warp, Lanes lanes) {
      wait_for_copies(warp, lanes, left);
    });
  } else if (decoder.accept("wait_all")) {
    decoder.emit([](Warp& warp, Lanes lanes) {
      commit(warp, lanes);
      wait_for_copies(warp, lanes, 0);
    });
  } else if (decoder.accept("mbarrier")) {
    arrive_for_copies(decoder, tie_copies);
  } else {
    start_copy(decoder);
  }
}

}  // namespace

void land_copies_at(Block& block, Address barrier, bool phase) {
  for (Warp& warp : block.warps()) {
    for (PendingCopy& copy : warp.pending_copies) {
      Lanes due = 0;
      for (const int lane : EachLane{copy.lanes & copy.tied & (phase ? ~copy.phases : copy.phases)})
        due |= copy.barriers[lane] == barrier ? lane_bit[lane] : 0;
      if (due != 0) land(warp, copy, due);
    }
    forget_landed(warp);
  }
}

Family async_copies() { return {{"cp", copy}}; }

}  // namespace sim
