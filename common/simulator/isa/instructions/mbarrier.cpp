#include "common/simulator/isa/instructions/mbarrier.hpp"

#include "common/simulator/engine/mbarrier_state.hpp"
#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/async_copies.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

using Step = NamedBarrier::Step;

constexpr AccessKind first_write{.writes = true, .is_of_mbarrier = true};
constexpr AccessKind atomic_read{
    .reads = true, .strength = AccessKind::Strength::atomic, .is_of_mbarrier = true};

// Some of a warp's lanes, and the one barrier that they use.
struct BarrierUse {
  Warp& warp;
  Lanes lanes;
  const Part& part;
  Address address;
  MbarrierState& state;

  void tell(Step step, Lanes of, bool is_relaxed = false) const {
    const Actor by = warp.actor();
    warp.context().observers.tell<&Observer::on_named_barrier>(NamedBarrier{
        by, of, address, step, static_cast<int>(part.home->slot() - by.slot), is_relaxed});
  }

  void end_phase() const {
    state = {state.expected, state.expected, 0, state.phase == 0};
    ++warp.block().grid().changes;
    tell(Step::complete_phase, 0);
  }

  // Ends a phase that has had its arrivals, if the loads in flight bring the bytes that it needs.
  void land_loads() const {
    Block& home = *part.home;
    const int coming = home.bytes_on_way_to(address);
    if (state.pending != 0 || coming == 0 || coming < state.bytes) return;
    const auto is_due = [&](const PendingLoad& load) { return load.work.barrier == address; };
    if (coming > state.bytes) {
      const Actor copier = std::ranges::find_if(home.pending_loads, is_due)->work.by;
      warp.context().observers.tell<&Observer::on_misuse>(Misuse{copier,
                                                                 0,
                                                                 Problem::too_few_bytes_expected,
                                                                 {u64(state.bytes), u64(coming)},
                                                                 part.region,
                                                                 address,
                                                                 warp.actor().site});
    }
    for (const PendingLoad& load : home.pending_loads) {
      if (!is_due(load)) continue;
      load.complete(home.warps().front());
      warp.context().observers.tell<&Observer::on_async_end>(
          AsyncEnd{load.work, {.slot = home.slot()}});
    }
    std::erase_if(home.pending_loads, is_due);
    end_phase();
  }

  void end_phase_if_due() const {
    if (state.pending != 0) return;
    if (part.home->bytes_on_way_to(address) > std::max<s64>(state.bytes, 0)) return land_loads();
    if (state.bytes < 0) {
      warp.context().observers.tell<&Observer::on_misuse>(Misuse{warp.actor(),
                                                                 first_of(lanes),
                                                                 Problem::surplus_bytes,
                                                                 {u64(-state.bytes)},
                                                                 part.region,
                                                                 address});
    }
    if (state.bytes <= 0) end_phase();
  }

  void count_arrivals(int lane, u32 count) const {
    if (count > 0 && state.pending == 0) {
      warp.context().observers.tell<&Observer::on_misuse>(Misuse{warp.actor(),
                                                                 lane,
                                                                 Problem::too_many_arrivals,
                                                                 {u64(state.bytes)},
                                                                 part.region,
                                                                 address});
    } else {
      state.pending -= count;
    }
  }
};

// Calls visit(use) for each barrier that some of the lanes name. If `kind` is a plain write,
// `stored` is what each lane writes.
template <typename Visit>
void for_each_barrier(Warp& warp, Lanes lanes, const AddressOperand& address,
                      const AccessKind& kind, Visit visit, const u32* stored = nullptr) {
  WarpAccess access(warp, kind, sizeof(MbarrierState));
  address.evaluate(warp, access.addresses);
  while (lanes != 0) {
    Lanes same = 0;
    for (const int lane : EachLane{lanes})
      same |= access.addresses[lane] == access.addresses[first_of(lanes)] ? lane_bit[lane] : 0;
    const Part part = access.take_part(same);
    lanes &= ~part.lanes;
    if (part.memory == nullptr) continue;
    const int first = first_of(part.lanes);
    // A lane that stores what the first has stored changes nothing, so it is in no race with it.
    Lanes changed = kind.writes ? part.lanes : 0;
    for (const int lane : EachLane{stored != nullptr ? part.lanes & ~lane_bit[first] : 0}) {
      if (stored[lane] == stored[first]) changed &= ~lane_bit[lane];
    }
    access.tell(part, changed);
    visit(BarrierUse{warp, part.lanes, part, access.addresses[first],
                     *reinterpret_cast<MbarrierState*>(access.pointer(part, first))});
  }
}

AddressOperand address_of_barrier(Decoder& decoder, std::size_t index) {
  const std::string_view space = state_space_of(decoder);
  decoder.accept_any({"release", "acquire", "relaxed"});
  decoder.accept_any({"cta", "cluster"});
  decoder.type();
  return {decoder, index, space};
}

void initialise(Decoder& decoder) {
  decoder.emit([address = address_of_barrier(decoder, 0), count = decoder.source<u32>(1)](
                   Warp& warp, Lanes lanes) {
    const u32* counts = warp.registers.at<u32>(count);
    const auto start = [&](const BarrierUse& use) {
      const u32 arrivals = counts[last_of(use.lanes)];
      use.state = {arrivals, arrivals, 0, 0};
    };
    for_each_barrier(warp, lanes, address, first_write, start, counts);
  });
}

// What each lane does to its barrier.
struct Change {
  AddressOperand address;
  Register<u32> arrivals;
  Register<s32> bytes;  // that it now expects too; negative for those that have come
  Register<u64> token;
  bool is_relaxed = false;
  bool drops = false;

  void operator()(Warp& warp, Lanes lanes) const {
    PerLane<u64> before{};
    for_each_barrier(warp, lanes, address, mbarrier_update, [&](const BarrierUse& use) {
      use.tell(Step::arrive, use.lanes, is_relaxed);
      for (const int lane : EachLane{use.lanes}) {
        before[lane] = std::bit_cast<u64>(use.state);
        use.state.bytes += warp.registers[bytes][lane];
        if (drops) use.state.expected -= warp.registers[arrivals][lane];
        use.count_arrivals(lane, warp.registers[arrivals][lane]);
        use.end_phase_if_due();
      }
    });
    warp.registers.set(token, lanes, [&](int lane) { return before[lane]; });
  }
};

void arrive(Decoder& decoder, bool drops) {
  decoder.accept("noComplete");
  const bool is_relaxed = decoder.has("relaxed");
  const bool expects = decoder.accept("expect_tx");
  const bool has_count = !expects && decoder.operand_count() > 2;
  decoder.emit(Change{address_of_barrier(decoder, 1),
                      has_count ? decoder.source<u32>(2) : decoder.constant<u32>(1),
                      expects ? decoder.source<s32>(2) : decoder.constant<s32>(0),
                      decoder.target<u64>(0), is_relaxed, drops});
}

void count_bytes(Decoder& decoder, bool have_come) {
  const Register<s32> bytes =
      value(decoder, [=](s32 count) { return have_come ? -count : count; }, decoder.source<s32>(1));
  decoder.emit(Change{address_of_barrier(decoder, 0), decoder.constant<u32>(0), bytes,
                      decoder.temporary<u64>(), /*is_relaxed=*/true});
}

struct TestWait {
  Register<u32> parity;
  AddressOperand address;
  Register<bool> target;

  void operator()(Warp& warp, Lanes lanes) const {
    Lanes passed = 0;
    for_each_barrier(warp, lanes, address, atomic_read, [&](const BarrierUse& use) {
      const auto still_waiting = [&] {
        Lanes waiting = 0;
        for (const int lane : EachLane{use.lanes})
          waiting |= use.state.phase == warp.registers[parity][lane] % 2 ? lane_bit[lane] : 0;
        return waiting;
      };
      if (still_waiting() == use.lanes) use.land_loads();
      const Lanes waiting = still_waiting();
      for (const int lane : EachLane{waiting}) warp.async.polled[lane] = use.address;
      if (waiting == use.lanes) return;
      passed |= use.lanes & ~waiting;
      warp.note_poll(warp.block().grid().changes);  // so this poll was not in vain
      land_copies_at(*use.part.home, use.address, use.state.phase != 0);
      use.tell(Step::pass, use.lanes & ~waiting);
    });
    warp.async.polling = (warp.async.polling | lanes) & ~passed;
    warp.registers.set_lanes(target, lanes, passed);
    if (passed == lanes) return;
    const u64 changes = warp.block().grid().changes;
    if (std::exchange(warp.async.changes_seen, changes) != changes) warp.async.failed_polls = 0;
    ++warp.async.failed_polls;
    warp.async.turns_since_poll = 0;
    warp.end_turn();
  }
};

void test_wait(Decoder& decoder) {
  const Register<u32> parity =
      decoder.accept("parity")
          ? decoder.source<u32>(2)
          : value(decoder, [](u64 token) -> u32 { return token >> 63; }, decoder.source<u64>(2));
  decoder.emit(TestWait{parity, address_of_barrier(decoder, 1), decoder.target<bool>(0)});
}

void mbarrier(Decoder& decoder) {
  const std::string_view action =
      decoder.expect_any({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait",
                          "expect_tx", "complete_tx", "pending_count"});
  if (action == "init") return initialise(decoder);
  if (action.ends_with("_wait")) return test_wait(decoder);
  if (action.ends_with("_tx")) return count_bytes(decoder, action == "complete_tx");
  if (action.starts_with("arrive")) return arrive(decoder, action == "arrive_drop");
  if (action == "inval") return void(address_of_barrier(decoder, 0));
  decoder.type();
  map_each(decoder, [](u64 token) -> u32 { return std::bit_cast<MbarrierState>(token).pending; });
}

}  // namespace

// Without .noinc the count goes up before it comes down, which leaves it as it was.
void arrive_for_copies(Decoder& decoder,
                       void (*tie)(Warp&, Lanes, const PerLane<Address>& barriers, Lanes phases)) {
  decoder.expect_any({"arrive"});
  const Register<u32> count = decoder.constant<u32>(decoder.accept("noinc") ? 1 : 0);
  const AddressOperand address = address_of_barrier(decoder, 0);
  decoder.emit([=](Warp& warp, Lanes lanes) {
    for_each_barrier(warp, lanes, address, atomic_read, [&](const BarrierUse& use) {
      PerLane<Address> barriers;
      barriers.fill(use.address);
      tie(warp, use.lanes, barriers, use.state.phase != 0 ? all_lanes : 0);
    });
  });
  decoder.emit(Change{address, count, decoder.constant<s32>(0), decoder.temporary<u64>()});
}

void count_bytes_after(Decoder& decoder, void (*decode_plain)(Decoder&)) {
  decoder.expect_any({"mbarrier::complete_tx::bytes"});
  const AddressOperand barrier(decoder, 2, decoder.has("shared::cluster") ? "shared" : "");
  const u64 bytes =
      decoder.parts(1).size() * ptx::bits_of(decoder.next_type().value_or(Type::pred)) / 8;
  decode_plain(decoder);
  decoder.emit(Change{barrier, decoder.constant<u32>(0), decoder.constant<s32>(-bytes),
                      decoder.temporary<u64>()});
}

Family mbarriers() { return {{"mbarrier", mbarrier}}; }

}  // namespace sim
