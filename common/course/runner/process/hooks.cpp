// Passes on to the judge what the simulator's hooks see host code do. Accesses to pinned memory are
// many, so they are collected until the next CUDA call.
#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "common/course/runner/process/process.hpp"

namespace runner {
namespace {

constexpr std::size_t most_waiting = 2048;

constinit sim::host::Filter own_filter{shared::pinned};

struct Accesses {
  std::mutex mutex;
  std::vector<PlacedAccess> waiting;
  std::unordered_map<const void*, Calls> by_place;
  std::vector<sim::AddressRange> watched{shared::pinned, sim::host::Filter::device};
} accesses;

void send_waiting() {
  if (!accesses.waiting.empty()) exchange(Message(Kind::host_accesses, accesses.waiting));
  accesses.waiting.clear();
}

void pass_on(const sim::host::Access& access) {
  // The thread that has the lock may be waiting for this function.
  if (is_in_host_function)
    return void(
        exchange(Message(Kind::host_accesses, std::array{PlacedAccess{access, calls_here()}})));
  const std::scoped_lock lock(accesses.mutex);
  const auto holds = [&](sim::AddressRange range) { return range.holds(access.address); };
  if (std::ranges::none_of(accesses.watched, holds)) return;
  const auto [place, is_new] = accesses.by_place.try_emplace(access.place);
  if (is_new) place->second = calls_here();
  accesses.waiting.push_back({access, place->second});
  // An access to the device's memory is about to crash.
  if (accesses.waiting.size() == most_waiting || holds(sim::host::Filter::device)) send_waiting();
}

void pass_on(const auto& event) {
  Message request(Kind::host_event, sim::host::Event(event).index(), event);
  if constexpr (requires { event.array_type; }) request.put(std::string_view(event.array_type));
  ask_judge(request);
}

}  // namespace

void send_host_accesses() {
  if (is_in_host_function) return;
  const std::scoped_lock lock(accesses.mutex);
  send_waiting();
}

void watch_registered(Range memory) {
  const sim::Address start = sim::address_of(memory.start);
  const std::scoped_lock lock(accesses.mutex);
  accesses.watched.push_back({start, start + memory.bytes});
  own_filter.mapped = {std::min(own_filter.mapped.start, start),
                       std::max(own_filter.mapped.end, start + memory.bytes)};
}

void update_filter() { own_filter.is_capturing = own_bank().state.is_capturing; }

}  // namespace runner

const sim::host::Filter& sim::host::filter() { return runner::own_filter; }

void sim::host::tell(const Event& event) {
  std::visit([](const auto& own) { runner::pass_on(own); }, event);
}
