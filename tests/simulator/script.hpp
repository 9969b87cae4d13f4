// Plays events to one observer, with no engine, and keeps what it reports.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <deque>

#include "common/simulator/engine/memory/addresses.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/observer.hpp"
#include "common/simulator/include/wording.hpp"

namespace script {

using namespace sim;
using Kinds = std::vector<std::string>;

inline constexpr AccessKind load{.reads = true};
inline constexpr AccessKind store{.writes = true};

inline AccessKind atomic(AccessKind::Update update = AccessKind::Update::combine,
                         Scope scope = Scope::device) {
  return {true, true, AccessKind::Strength::atomic, scope, update};
}

struct Thread {
  std::size_t block = 0;  // 0 or 1, and its slot too
  int number = 0;
};

// A kernel has started, with two blocks of 64 threads resident. `data` and `tile` hold 64 floats.
template <typename Check>
struct Script {
  Script() { start(enqueue("kernel first", 1)); }

  Operation& enqueue(const std::string& name, std::size_t stream, VectorClock after = {}) {
    after[stream] = ++counts[stream];
    Operation& added = operations.emplace_back(
        Operation{operations.size() + 1, name, {}, stream, after, name, 2, 64});
    check.on_enqueue(added);
    return added;
  }

  void start(const Operation& operation) {
    running = &operation;
    check.on_start(operation);
    for (const std::size_t block : {0, 1}) check.on_block_start({block, block, tile.capacity});
  }

  void end() { check.on_end(*running); }

  // Each call is a new place in the source, one line further on.
  Actor actor(Thread thread) {
    const auto number = static_cast<std::uint32_t>(sites.size() + 1);
    const Site& site =
        sites.emplace_back(Site{number, {{0, "answer.cu", static_cast<int>(number)}}});
    return {running, thread.block, thread.block, thread.number / warp_size, &site};
  }

  // Lane l touches `width` bytes at offset + l * stride.
  void warp(Thread first, Lanes lanes, const AccessKind& kind, const Region& region,
            std::size_t offset, std::size_t stride, std::uint32_t width = 4, bool changes = true) {
    PerLane<Address> addresses{};
    for (const int lane : EachLane{lanes}) addresses[lane] = region.start + offset + lane * stride;
    const auto pattern = stride == 0       ? Access::Pattern::uniform
                         : stride == width ? Access::Pattern::contiguous
                                           : Access::Pattern::scattered;
    check.on_access({actor(first), kind, &region, lanes, kind.writes && changes ? lanes : 0, width,
                     pattern, addresses.data(), memory.data()});
  }

  void touch(Thread thread, const AccessKind& kind, const Region& region, std::size_t element) {
    warp(thread, lane_bit[thread.number % warp_size], kind, region, 4 * element, 0);
  }

  void barrier(std::size_t block) {
    const std::array waiters{Waiter{actor({block}), all_lanes}};
    check.on_barrier({waiters});
  }

  void fence(Thread thread, Scope scope = Scope::device) {
    check.on_fence({actor(thread), lane_bit[thread.number % warp_size], scope});
  }

  Kinds kinds() const {
    Kinds found;
    for (const Diagnostic& diagnostic : hazards) found.push_back(spelling_of(diagnostic.code));
    return found;
  }

  Region data{
      Space::device, "data", addresses::device, 256, addresses::device, 256, nullptr, 0, {4}};
  Region tile{Space::shared, "tile", addresses::shared, 256, addresses::shared, 256,
              nullptr,       0,      {4, {8, 8}}};
  std::array<std::byte, 256> memory = {};  // what an access has left
  std::vector<Diagnostic> hazards;
  Reporter reporter{[this](const Diagnostic& diagnostic) { hazards.push_back(diagnostic); }};
  Check check{reporter};
  std::deque<Operation> operations;
  std::deque<Site> sites;
  std::map<std::size_t, std::uint64_t> counts;
  const Operation* running = nullptr;
};

}  // namespace script
