// __syncthreads and its relatives, __syncwarp, elect and sleep.
#include <algorithm>

#include "common/simulator/engine/cluster.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

void synchronise_warp(Decoder& decoder) {
  decoder.expect_any({"sync"});
  decoder.emit([collective = Collective{WarpCall::Kind::sync, decoder.source<u32>(0)}](
                   Warp& warp, Lanes lanes) { warp.meet(collective, lanes); });
}

void read_tally(Decoder& decoder) {
  const std::string_view how = decoder.expect_any({"popc", "and", "or"});
  decoder.type();
  if (how == "popc") {
    decoder.emit([target = decoder.target<u32>(0)](Warp& warp, Lanes lanes) {
      warp.registers.set(target, lanes, [&](int lane) { return warp.offers[lane]; });
    });
    return;
  }
  decoder.emit(
      [target = decoder.target<bool>(0), needs_all = how == "and"](Warp& warp, Lanes lanes) {
        warp.registers.set(target, lanes, [&](int lane) {
          const auto votes = static_cast<u32>(warp.offers[lane]);
          return needs_all ? votes == warp.offers[lane] >> 32 : votes != 0;
        });
      });
}

void barrier_of_cluster(Decoder& decoder) {
  decoder.accept("aligned");
  const bool waits = decoder.expect_any({"arrive", "wait"}) == "wait";
  const bool is_relaxed = decoder.accept_any({"release", "acquire", "relaxed"}) == "relaxed";
  decoder.emit([=](Warp& warp, Lanes lanes) {
    Cluster& cluster = warp.block().cluster();
    waits ? cluster.wait(warp, lanes) : cluster.arrive(warp, lanes, is_relaxed);
  });
}

// The lowest lane of the mask wins.
void elect(Decoder& decoder) {
  decoder.expect_any({"sync"});
  if (decoder.parts(0).size() != 2) decoder.refuse();
  const auto finish = [winner = decoder.target<u32>(decoder.parts(0)[0]),
                       has_won = decoder.target<bool>(decoder.parts(0)[1])](Warp& warp,
                                                                            Lanes lanes) {
    warp.registers.set_each(winner, lanes, [&](int lane) { return first_of(warp.partners[lane]); });
    warp.registers.set_each(has_won, lanes,
                            [&](int lane) { return first_of(warp.partners[lane]) == lane; });
  };
  decoder.emit([collective = Collective{WarpCall::Kind::vote, decoder.source<u32>(1), {}, finish}](
                   Warp& warp, Lanes lanes) { warp.meet(collective, lanes); });
}

void barrier(Decoder& decoder) {
  if (decoder.accept("cluster")) return barrier_of_cluster(decoder);
  if (decoder.accept("warp")) return synchronise_warp(decoder);
  decoder.accept("cta");
  const bool is_aligned = decoder.accept("aligned") || decoder.name() == "bar";
  const std::string_view action = decoder.expect_any({"sync", "arrive", "red"});
  const std::size_t first = action == "red" ? 1 : 0;
  const bool has_count = decoder.operand_count() > 2 * first + 1;
  const Register<u32> number = decoder.source<u32>(first);
  const Register<u32> threads =
      has_count ? decoder.source<u32>(first + 1) : decoder.constant<u32>(0);
  const Register<bool> votes = action == "red" ? decoder.source<bool>(decoder.operand_count() - 1)
                                               : decoder.constant<bool>(0);
  decoder.emit([=, waits = action != "arrive"](Warp& warp, Lanes lanes) {
    const Registers& registers = warp.registers;
    const int lane = first_of(lanes);
    if (registers[number][lane] >= Block::barrier_count) warp.trap(lane, Problem::trap);
    // Only barrier 0 is __syncthreads. ThunderKittens's roles meet at others, each on its own line.
    const bool is_of_role = registers[number][lane] != 0 && lanes == warp.alive();
    warp.block().arrive(warp, lanes,
                        {registers[number][lane], registers[threads][lane], waits,
                         is_aligned && !is_of_role, registers[votes].lanes});
  });
  if (action == "red") read_tally(decoder);
}

void sleep(Decoder& decoder) {
  decoder.type();
  decoder.emit([time = decoder.source<u32>(0)](Warp& warp, Lanes lanes) {
    constexpr u32 longest = 1'000'000;
    warp.nanoseconds += std::min(warp.registers[time][first_of(lanes)], longest);
    warp.end_turn();
  });
}

}  // namespace

Family barriers() {
  return {{"bar", barrier}, {"barrier", barrier}, {"elect", elect}, {"nanosleep", sleep}};
}

}  // namespace sim
