// Shuffles, votes, matches and reductions.
#include "common/simulator/isa/instructions/warp_calls.hpp"

#include <algorithm>

#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

// The mask is the last operand.
template <typename T>
void emit_meeting(Decoder& decoder, WarpCall::Kind kind, Register<T> offered,
                  Collective::Step finish) {
  decoder.expect_any({"sync"});
  const auto offer = [offered](Warp& warp, Lanes lanes) {
    const Values<T> values = warp.registers[offered];
    PerLane<u64> wide;
    for (int lane = 0; lane < warp_size; ++lane) wide[lane] = values[lane];
    blend(warp.offers.data(), wide.data(), lanes);
  };
  const Collective collective{kind, decoder.source<u32>(decoder.operand_count() - 1), offer,
                              std::move(finish)};
  decoder.emit([collective](Warp& warp, Lanes lanes) { warp.meet(collective, lanes); });
}

Register<bool> second_target(Decoder& decoder) {
  return decoder.parts(0).size() > 1 ? decoder.target<bool>(decoder.parts(0)[1])
                                     : decoder.temporary<bool>();
}

void shuffle(Decoder& decoder) {
  const char mode = decoder.expect_any({"up", "down", "bfly", "idx"})[0];
  decoder.type();
  const auto finish = [mode, b = decoder.source<u32>(2), c = decoder.source<u32>(3),
                       target = decoder.target<u32>(decoder.parts(0)[0]),
                       in_range = second_target(decoder)](Warp& warp, Lanes lanes) {
    Lanes found = 0;
    warp.registers.set_each(target, lanes, [&](int lane) {
      const int source =
          shuffle_source(mode, lane, warp.registers[b][lane], warp.registers[c][lane]);
      if (source < 0) return warp.offers[lane];
      found |= lane_bit[lane];
      if (has(warp.partners[lane], source)) return warp.offers[source];
      warp.context().observers.tell<&Observer::on_bad_warp_call>(BadWarpCall{
          warp.actor(), lane, BadWarpCall::Fault::source_is_absent, warp.partners[lane], source});
      return poison_bits;
    });
    warp.registers.set_lanes(in_range, lanes, found);
  };
  emit_meeting(decoder, WarpCall::Kind::shuffle, decoder.source<u32>(1), finish);
}

// All of `lanes` have the same partners.
Lanes partners_of(const Warp& warp, Lanes lanes) { return warp.partners[first_of(lanes)]; }

Lanes offering(const Warp& warp, Lanes among, u64 offer) {
  Lanes found = 0;
  for (const int lane : EachLane{among}) found |= warp.offers[lane] == offer ? lane_bit[lane] : 0;
  return found;
}

void vote(Decoder& decoder) {
  const std::string_view mode = decoder.expect_any({"all", "any", "uni", "ballot"});
  decoder.type();
  const Row target = mode == "ballot" ? Row{decoder.target<u32>(0)} : Row{decoder.target<bool>(0)};
  emit_meeting(
      decoder, WarpCall::Kind::vote, decoder.source<bool>(1), [=](Warp& warp, Lanes lanes) {
        const Lanes all = partners_of(warp, lanes);
        const Lanes yes = offering(warp, all, 1);
        if (target.bank == Bank::narrow)
          return warp.registers.set(Register<u32>{target}, lanes, [=](int) { return yes; });
        const bool result = mode == "any" ? yes != 0 : yes == all || (mode == "uni" && yes == 0);
        warp.registers.set_lanes({target}, lanes, result ? all_lanes : 0);
      });
}

void match(Decoder& decoder) {
  const bool needs_all = decoder.expect_any({"any", "all"}) == "all";
  const auto finish = [needs_all, target = decoder.target<u32>(decoder.parts(0)[0]),
                       agree = second_target(decoder)](Warp& warp, Lanes lanes) {
    const Lanes all = partners_of(warp, lanes);
    const bool are_same = offering(warp, all, warp.offers[first_of(all)]) == all;
    warp.registers.set_each(target, lanes, [&](int lane) {
      return needs_all && !are_same ? 0 : offering(warp, all, warp.offers[lane]);
    });
    warp.registers.set_lanes(agree, lanes, are_same ? all_lanes : 0);
  };
  with_cell(decoder.type(), [&]<typename T>(T) {
    emit_meeting(decoder, WarpCall::Kind::match, decoder.source<T>(1), finish);
  });
}

void reduce(Decoder& decoder) {
  const std::string_view name = decoder.expect_any({"add", "min", "max", "and", "or", "xor"});
  const u32 sign = ptx::is_signed(decoder.type()) ? 1U << 31 : 0;
  const auto combine = [=](u32 a, u32 b) {
    if (name == "add") return a + b;
    if (name == "min" || name == "max") return ((a ^ sign) < (b ^ sign)) == (name == "min") ? a : b;
    return name == "and" ? a & b : name == "or" ? a | b : a ^ b;
  };
  emit_meeting(decoder, WarpCall::Kind::reduce, decoder.source<u32>(1),
               [combine, target = decoder.target<u32>(0)](Warp& warp, Lanes lanes) {
                 const Lanes all = partners_of(warp, lanes);
                 u32 result = warp.offers[first_of(all)];
                 for (const int lane : EachLane{all & (all - 1)})
                   result = combine(result, warp.offers[lane]);
                 warp.registers.set(target, lanes, [=](int) { return result; });
               });
}

void active_mask(Decoder& decoder) {
  decoder.type();
  decoder.emit([target = decoder.target<u32>(0)](Warp& warp, Lanes lanes) {
    warp.registers.set(target, lanes, [=](int) { return lanes; });
  });
}

}  // namespace

int shuffle_source(char mode, int lane, u32 b, u32 c) {
  const int step = static_cast<int>(b % warp_size);
  const int segment = static_cast<int>(c >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  if (mode == 'u') return lane - step >= bound ? lane - step : -1;
  const int source = mode == 'd'   ? lane + step
                     : mode == 'b' ? lane ^ step
                                   : (lane & segment) | (step & ~segment);
  return source <= bound ? source : -1;
}

Family warp_calls() {
  return {{"shfl", shuffle},
          {"vote", vote},
          {"match", match},
          {"redux", reduce},
          {"activemask", active_mask}};
}

}  // namespace sim
