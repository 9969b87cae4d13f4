#include "common/simulator/checks/races/races.hpp"

#include <catch2/generators/catch_generators.hpp>

#include "tests/simulator/script.hpp"

using namespace script;
using Accesses = Script<Races>;
using Update = AccessKind::Update;

namespace {

constexpr AccessKind volatile_load{
    .reads = true, .strength = AccessKind::Strength::is_volatile, .bypasses_l1 = true};
constexpr AccessKind volatile_store{
    .writes = true, .strength = AccessKind::Strength::is_volatile, .bypasses_l1 = true};
constexpr AccessKind poll{.reads = true,
                          .strength = AccessKind::Strength::is_volatile,
                          .bypasses_l1 = true,
                          .is_polled = true};
constexpr std::size_t flag = 63;

}  // namespace

TEST_CASE_METHOD(Accesses, "a race names both threads and both places") {
  warp({0, 0}, all_lanes, store, tile, 0, 4);
  touch({0, 40}, load, tile, 9);
  REQUIRE(kinds() == Kinds{"race-in-block"});
  CHECK(message_of(hazards[0]) ==
        "thread 40 of block 0 reads tile[1][1], and thread 9 of block 0 writes it, with no barrier "
        "in between");
  CHECK(hazards[0].where[0].line == 2);
  CHECK(hazards[0].others[0][0].line == 1);
}

TEST_CASE_METHOD(Accesses, "a barrier orders its own block, and no other") {
  warp({0, 0}, all_lanes, store, data, 0, 4);
  barrier(0);
  barrier(1);
  warp({0, 32}, all_lanes, load, data, 0, 4);
  CHECK(hazards.empty());
  warp({1, 0}, all_lanes, load, data, 0, 4);
  CHECK(kinds() == Kinds{"race-between-blocks"});
}

TEST_CASE_METHOD(Accesses, "a write races with a read that many later reads have followed") {
  warp({1, 0}, all_lanes, load, data, 0, 4);
  for (const int first : {0, 32, 0}) warp({0, first}, all_lanes, load, data, 0, GENERATE(0, 4));
  barrier(0);
  touch({0, 0}, store, data, 0);
  CHECK(kinds() == Kinds{"race-between-blocks"});
}

TEST_CASE_METHOD(Accesses, "__syncwarp orders the lanes in its mask, and a shuffle orders none") {
  const auto [kind, mask, races] =
      GENERATE(table<WarpCall::Kind, Lanes, bool>({{WarpCall::Kind::sync, all_lanes, false},
                                                   {WarpCall::Kind::sync, 3, false},
                                                   {WarpCall::Kind::sync, 5, true},
                                                   {WarpCall::Kind::shuffle, all_lanes, true}}));
  touch({0, 1}, store, tile, 0);
  check.on_warp_call({actor({}), mask, kind, mask == all_lanes});
  touch({0, 0}, load, tile, 0);
  CHECK(kinds() == (races ? Kinds{"race-in-warp"} : Kinds{}));
}

TEST_CASE_METHOD(Accesses,
                 "different bytes of a word, and a store of what is there already, are no race") {
  warp({0, 0}, 3, store, data, 0, 1, 1);
  warp({1, 0}, 1, store, data, 0, 0, 1, false);
  warp({1, 0}, 1, load, data, 2, 0, 2);
  CHECK(hazards.empty());
  warp({1, 0}, 1, load, data, 1, 0, 1);
  CHECK(kinds() == Kinds{"race-between-blocks"});
}

TEST_CASE_METHOD(Accesses, "atomics race only if their scope is too narrow") {
  const Scope scope = GENERATE(Scope::block, Scope::device);
  for (const Thread thread : {Thread{0, 0}, {0, 40}})
    touch(thread, atomic(Update::combine, scope), data, 0);
  CHECK(hazards.empty());
  touch({1, 0}, atomic(Update::combine, scope), data, 0);
  CHECK(hazards.empty() == (scope == Scope::device));
}

TEST_CASE_METHOD(Accesses,
                 "a plain read among atomics is a race, unless a compare-and-swap checks it") {
  const Update update = GENERATE(Update::exchange, Update::compare_and_swap);
  touch({0}, atomic(update), data, 0);
  touch({1}, load, data, 0);
  touch({1}, atomic(update), data, 0);
  end();
  CHECK(hazards.empty() == (update == Update::compare_and_swap));
}

TEST_CASE_METHOD(Accesses, "a flag passes on what was written before a wide enough fence") {
  const std::string flaw =
      GENERATE("", "no release", "narrow release", "late write", "other flag", "no acquire");
  CAPTURE(flaw);
  if (flaw != "late write") touch({0, 40}, store, data, 0);
  barrier(0);
  if (flaw != "no release") fence({0}, flaw == "narrow release" ? Scope::block : Scope::device);
  if (flaw == "late write") touch({0}, store, data, 0);
  touch({0}, volatile_store, data, flag);
  touch({1}, poll, data, flaw == "other flag" ? flag - 1 : flag);
  if (flaw != "no acquire") fence({1});
  barrier(1);
  touch({1, 50}, load, data, 0);
  CHECK(
      kinds() ==
      (flaw.empty() ? Kinds{} : Kinds{flaw == "no acquire" ? "missing-fence" : "unsafe-handover"}));
}

TEST_CASE_METHOD(Accesses,
                 "who draws the last ticket may read the others' results, and reset the count") {
  touch({0}, store, data, 0);
  fence({0});
  for (const std::size_t block : {0, 1}) touch({block}, atomic(Update::count), data, flag);
  touch({1}, load, data, 0);
  touch({1}, store, data, flag);
  end();
  CHECK(hazards.empty());
}

TEST_CASE_METHOD(Accesses, "+= on a volatile is a race") {
  for (const std::size_t block : {0, 1}) touch({block}, volatile_load, data, 0);
  touch({0}, volatile_store, data, 0);
  CHECK(kinds() == Kinds{"race-between-blocks"});
}

TEST_CASE_METHOD(Accesses, "work on another stream races, unless it waits") {
  const bool waits = GENERATE(false, true);
  end();
  const Operation& kernel = enqueue("kernel second", 1);
  const Operation& copy = enqueue("cudaMemcpy", 2, waits ? kernel.waits_for : VectorClock());
  start(kernel);
  touch({}, store, data, 40);
  end();
  start(copy);
  check.on_transfer({running, &data, data.start, 256, false});
  CHECK(kinds() == (waits ? Kinds{} : Kinds{"race-between-streams"}));
}

TEST_CASE_METHOD(Accesses, "host code races with work that was enqueued before it, and not after") {
  data.space = Space::managed;
  const Operation& earlier = enqueue("kernel earlier", 1);
  end();
  check.on_host_access({actor({}).site, &data, data.start, 4, true});
  const Operation& later = enqueue("kernel later", 2);
  start(later);
  touch({}, load, data, 0);
  end();
  CHECK(hazards.empty());
  start(earlier);
  touch({}, load, data, 0);
  REQUIRE(kinds() == Kinds{"missing-synchronisation"});
  CHECK(message_of(hazards[0]) ==
        "host code writes data[0] without waiting for kernel earlier, which reads it");
}

TEST_CASE_METHOD(Accesses,
                 "a lock needs a fence after it is taken, as wide as its users are apart") {
  const auto [second, scope, is_safe] =
      GENERATE(table<Thread, std::optional<Scope>, bool>({{{1}, Scope::device, true},
                                                          {{1}, Scope::block, false},
                                                          {{0, 32}, Scope::block, true},
                                                          {{0, 32}, std::nullopt, false}}));
  for (const Thread thread : {Thread{0}, second}) {
    memory[4 * flag] = std::byte{1};
    touch(thread, atomic(Update::compare_and_swap), data, flag);
    if (scope) fence(thread, *scope);
    touch(thread, volatile_store, data, 0);
    fence(thread);
    memory[4 * flag] = std::byte{0};
    touch(thread, atomic(Update::exchange), data, flag);
  }
  CHECK(kinds() == (is_safe ? Kinds{} : Kinds{"missing-fence"}));
}

TEST_CASE_METHOD(Accesses, "a volatile store races with an atomic, unless that polls it") {
  AccessKind update = atomic(Update::exchange);
  update.is_polled = GENERATE(false, true);
  touch({0}, update, data, 0);
  touch({1}, volatile_store, data, 0);
  CHECK(hazards.empty() == update.is_polled);
}

TEST_CASE_METHOD(Accesses, "only a fragment may read a stored fragment with no __syncwarp") {
  const auto call = GENERATE(WarpCall::Kind::matrix, WarpCall::Kind::sync);
  const bool is_fragment = GENERATE(false, true);
  touch({0, 1}, {.writes = true, .is_fragment = true}, tile, 0);
  check.on_warp_call({actor({}), all_lanes, call});
  touch({0, 0}, {.reads = true, .is_fragment = is_fragment}, tile, 0);
  CHECK(hazards.empty() == (is_fragment || call == WarpCall::Kind::sync));
}

TEST_CASE("a shadow may be larger than the machine's memory") {
  constexpr std::size_t terabyte = std::size_t{1} << 40;
  const Shadow shadow(terabyte);
  CHECK(shadow.line_at(terabyte - 1).write.summary.time == 0);
}
