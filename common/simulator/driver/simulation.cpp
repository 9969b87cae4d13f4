#include "common/simulator/include/simulation.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "common/simulator/checks/bounds.hpp"
#include "common/simulator/checks/convergence.hpp"
#include "common/simulator/checks/matrix_rules.hpp"
#include "common/simulator/checks/races/races.hpp"
#include "common/simulator/driver/device.hpp"
#include "common/simulator/engine/memory/periodic_contents.hpp"
#include "common/simulator/engine/warp.hpp"
#include "common/simulator/plugins/sampling.hpp"
#include "common/simulator/plugins/start_orders.hpp"

namespace sim {
namespace {

StartOrders start_orders;
Sampling* sampling = nullptr;

}  // namespace

void on_hazard(Reporter::Handler handler) { device().reporter.set_handler(std::move(handler)); }

void add_observer(Observer& observer) { device().context.observers.add(observer); }

void present_large_card() { device().card.width = large_width; }

void present_architecture(int architecture) { device().card.architecture = architecture; }

void set_seed(std::uint64_t seed) { device().context.random.seed(seed); }

void set_start_order(StartOrder order) {
  auto& policies = device().policies;
  if (std::ranges::count(policies, &start_orders) == 0)
    policies.insert(policies.begin(), &start_orders);
  start_orders.order = order;
}

void describe(const void* start, std::size_t count, std::size_t element_size, std::string name) {
  Region& region = *region_at(start);
  region.start = address_of(start);
  region.size = count * element_size;
  region.shape = {element_size};
  region.name = std::move(name);
  region.is_described = true;
}

void fill_with_garbage(void* start, unsigned char byte) {
  const ReentrancyGuard guard;
  Region& region = *region_at(start);
  region.garbage_byte = byte;
  std::memset(region.bytes + region.position(region.start), byte, region.size);
  tell<&Observer::on_garbage>(Garbage{&region, region.start, region.size});
}

void restart() {
  device().resources.start_period();
  device().reporter.forget();
}

void check_idle() {
  const Operation* waiting = device().queue.newest_pending();
  if (waiting == nullptr) return;
  report(
      {Severity::fatal, Code::unfinished_work,
       waiting->name + " is still waiting to run, on " +
           (waiting->stream == 0 ? "the default stream" : "a stream that nothing has waited for"),
       waiting->origin});
}

void check_leaks() {
  const Resources::Resource* leak = device().resources.piling_up();
  if (leak == nullptr) return;
  report({Severity::hazard, Code::leak,
          "every call makes " + leak->what + " here, and never gives it back", leak->origin});
}

void exit_unsupported(const std::string& what, const Trace& where) {
  const ReentrancyGuard guard;
  report({Severity::unsupported, Code::unsupported, what, where.empty() ? host_trace() : where});
  std::fflush(nullptr);
  std::_Exit(2);
}

void limit_work(std::uint64_t most, void (*on_excess)()) {
  device().context.most_work = most;
  device().context.on_excess = on_excess;
}

void start_sampling(std::uint64_t work_of_operation) {
  Context& context = device().context;
  device().policies.push_back(sampling = new Sampling(context, work_of_operation));
  device().card.memory_bytes = large_card.memory_bytes;
  context.observers = {};
  context.observers.add(*device().checks.emplace_back(std::make_unique<Bounds>(device().reporter)));
  context.observers.add(
      *device().checks.emplace_back(std::make_unique<Convergence>(device().reporter)));
  context.observers.add(
      *device().checks.emplace_back(std::make_unique<MatrixRules>(device().reporter)));
}

void look_for_races_in_sample() {
  if (device().queue.newest_pending() != nullptr) return;  // it must see each operation enqueued
  add_observer(*device().checks.emplace_back(
      std::make_unique<Races>(device().reporter, Races::Extent::sample)));
}

bool is_cut_short() { return sampling != nullptr && sampling->is_cut_short(); }

void fill_on_demand(void* start, std::span<const std::byte> period) {
  Region& region = *region_at(start);
  region.contents = std::make_shared<PeriodicContents>(region, period);
}

Progress progress() { return device().context.progress; }

FixedTrace fixed_trace() {
  const Warp* warp = device().context.running;
  return warp != nullptr ? warp->fixed_trace() : fixed_host_trace();
}

bool is_device_address(const void* pointer) {
  return addresses::is_device(address_of(pointer)) && region_at(pointer) != nullptr;
}

}  // namespace sim
