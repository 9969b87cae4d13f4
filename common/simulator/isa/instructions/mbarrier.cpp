#include "common/simulator/isa/instructions/mbarrier.hpp"

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/async_copies.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

// PTX does not say how the word is laid out. libcu++ reads the phase from the top bit.
struct State {
  u64 pending : 31;
  u64 expected : 32;
  u64 phase : 1;
};

constexpr AccessKind plain_write{.writes = true};
constexpr AccessKind arrival{true, true, AccessKind::Strength::atomic, Scope::block,
                             AccessKind::Update::combine};
constexpr AccessKind atomic_read{true, false, AccessKind::Strength::atomic, Scope::block};

using Step = NamedBarrier::Step;

// Tells of each barrier that some of the lanes have used.
void tell_of_step(Warp& warp, const WarpAccess& access, Lanes lanes, Step step) {
  while (lanes != 0) {
    const Address barrier = access.addresses[first_of(lanes)];
    Lanes same = 0;
    for (const int lane : EachLane{lanes})
      same |= access.addresses[lane] == barrier ? lane_bit[lane] : 0;
    warp.context().observers.tell<&Observer::on_named_barrier>(
        NamedBarrier{warp.actor(), same, barrier, step});
    lanes &= ~same;
  }
}

AddressOperand address_of_barrier(Decoder& decoder, std::size_t index) {
  const std::string_view space = state_space_of(decoder);
  decoder.accept_any({"release", "acquire", "relaxed"});
  decoder.accept("cta");
  decoder.type();
  return {decoder, index, space};
}

// Calls visit(state, lane) for each lane, and then done(access, part) for each part.
template <typename Visit, typename Done>
void for_each_barrier(Warp& warp, Lanes lanes, const AddressOperand& address,
                      const AccessKind& kind, Visit visit, Done done) {
  WarpAccess access(warp, kind, sizeof(State));
  address.evaluate(warp, access.addresses);
  while (lanes != 0) {
    const Part part = access.take_part(lanes);
    if (part.memory == nullptr) continue;
    for (const int lane : EachLane{part.lanes})
      visit(*reinterpret_cast<State*>(access.pointer(part, lane)), lane);
    done(access, part);
  }
}

void tell_of_change(WarpAccess& access, const Part& part) { access.tell(part, part.lanes); }

void initialise(Decoder& decoder) {
  decoder.emit([address = address_of_barrier(decoder, 0), count = decoder.source<u32>(1)](
                   Warp& warp, Lanes lanes) {
    const auto set = [&](State& state, int lane) {
      state = {warp.registers[count][lane], warp.registers[count][lane], 0};
    };
    for_each_barrier(warp, lanes, address, plain_write, set, tell_of_change);
  });
}

void arrive(Decoder& decoder, const AddressOperand& address, Register<u64> token,
            Register<u32> count, bool drops) {
  decoder.emit([=](Warp& warp, Lanes lanes) {
    PerLane<u64> before{};
    Lanes last = 0;  // to arrive in their phase
    const auto count_down = [&](State& state, int lane) {
      before[lane] = std::bit_cast<u64>(state);
      if (drops) state.expected -= warp.registers[count][lane];
      state.pending -= warp.registers[count][lane];
      if (state.pending != 0) return;
      state = {state.expected, state.expected, state.phase == 0};
      last |= lane_bit[lane];
    };
    const auto tell = [&](WarpAccess& access, const Part& part) {
      tell_of_change(access, part);
      tell_of_step(warp, access, part.lanes, Step::arrive);
      tell_of_step(warp, access, part.lanes & last, Step::complete_phase);
    };
    for_each_barrier(warp, lanes, address, arrival, count_down, tell);
    warp.registers.set(token, lanes, [&](int lane) { return before[lane]; });
  });
}

void test_wait(Decoder& decoder) {
  const Register<u32> phase =
      decoder.accept("parity")
          ? decoder.source<u32>(2)
          : value(decoder, [](u64 token) -> u32 { return token >> 63; }, decoder.source<u64>(2));
  decoder.emit([phase, address = address_of_barrier(decoder, 1), target = decoder.target<bool>(0)](
                   Warp& warp, Lanes lanes) {
    Lanes passed = 0;
    const auto test = [&](const State& state, int lane) {
      if (state.phase != warp.registers[phase][lane] % 2) passed |= lane_bit[lane];
    };
    const auto tell = [&](WarpAccess& access, const Part& part) {
      Address landed = 0;
      for (const int lane : EachLane{part.lanes & passed}) {
        if (std::exchange(landed, access.addresses[lane]) == access.addresses[lane]) continue;
        land_copies_at(warp.block(), landed,
                       reinterpret_cast<const State*>(access.pointer(part, lane))->phase != 0);
      }
      access.tell(part);
      tell_of_step(warp, access, part.lanes & passed, Step::pass);
    };
    for_each_barrier(warp, lanes, address, atomic_read, test, tell);
    warp.registers.set_lanes(target, lanes, passed);
    if (passed != lanes) warp.end_turn();
  });
}

void mbarrier(Decoder& decoder) {
  const std::string_view action =
      decoder.expect_any({"init", "inval", "arrive", "arrive_drop", "test_wait", "pending_count"});
  if (action == "init") return initialise(decoder);
  if (action == "test_wait") return test_wait(decoder);
  if (action == "inval") return void(address_of_barrier(decoder, 0));
  if (action == "pending_count") {
    decoder.type();
    return map_each(decoder, [](u64 token) -> u32 { return std::bit_cast<State>(token).pending; });
  }
  decoder.accept("noComplete");
  arrive(decoder, address_of_barrier(decoder, 1), decoder.target<u64>(0),
         decoder.operand_count() > 2 ? decoder.source<u32>(2) : decoder.constant<u32>(1),
         action == "arrive_drop");
}

}  // namespace

// Without .noinc the count goes up before it comes down, which leaves it as it was.
void arrive_for_copies(Decoder& decoder,
                       void (*tie)(Warp&, Lanes, const PerLane<Address>& barriers, Lanes phases)) {
  decoder.expect_any({"arrive"});
  const Register<u32> count = decoder.constant<u32>(decoder.accept("noinc") ? 1 : 0);
  const AddressOperand address = address_of_barrier(decoder, 0);
  decoder.emit([=](Warp& warp, Lanes lanes) {
    Lanes phases = 0;
    const auto look = [&](const State& state, int lane) {
      phases |= state.phase != 0 ? lane_bit[lane] : 0;
    };
    const auto tie_part = [&](WarpAccess& access, const Part& part) {
      tie(warp, part.lanes, access.addresses, phases);
    };
    for_each_barrier(warp, lanes, address, atomic_read, look, tie_part);
  });
  arrive(decoder, address, decoder.temporary<u64>(), count, false);
}

Family mbarriers() { return {{"mbarrier", mbarrier}}; }

}  // namespace sim
