// The program's own code: its functions as work in a stream, and what its hooks see it do.
#include <fmt/format.h>

#include <csignal>

#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

static_assert(host::Filter::device.start == addresses::device &&
              host::Filter::device.end ==
                  addresses::device + (addresses::device_slots << addresses::device_slot_bits));

void run_host_functions(Device& device) {
  if (const Operation* function = device.queue.newest_pending(cudaGraphNodeTypeHost))
    Driver(device).call("a host function",
                        [&] { device.queue.finish(VectorClock(function->waits_for)); });
}

// A program may wait for its function by its own means, and make no call that would run it. So once
// it has left the runtime alone for a while, this thread waits for the function on its behalf.
[[noreturn]] void run_neglected_functions(Device* device) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  for (std::uint64_t calls = 0;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    const ReentrancyGuard guard;
    const Queue& queue = device->queue;
    if (std::exchange(calls, queue.calls()) == queue.calls()) run_host_functions(*device);
  }
}

void on_event(Device& device, const host::Access& access) {
  const Region* region = device.context.memory.find(access.address);
  if (region == nullptr) return;
  const Site*& site = device.host_sites[access.place];
  if (site == nullptr) site = &device.context.add_site(host_trace());
  device.tell<&Observer::on_host_access>(
      HostAccess{site, region, access.address, access.bytes, access.writes});
}

void on_event(Device& device, const host::BadIndex& bad) {
  if (!device.reporter.is_first(Code::array_index, bad.place)) return;
  device.report(
      {Severity::hazard, Code::array_index,
       fmt::format("host code uses index {} in an array of type {}", bad.index, bad.array_type),
       host_trace()});
}

void on_event(Device& device, const host::Swap& swap) {
  device.tell<&Observer::on_host_swap>(HostSwap{swap.address});
}

// Host code that polls pinned or managed memory is waiting for the device. If it polls other
// memory, it may be waiting for a host function.
void on_event(Device& device, const host::Poll& poll) {
  if (device.queue.is_empty() || device.queue.running() != nullptr) return;
  if (device.context.memory.find(poll.address) == nullptr) return run_host_functions(device);
  Driver(device).call("a loop that polls memory", [&] { device.queue.finish_everything(); });
}

void on_event(Device& device, const host::Free& block) {
  if (const Trace* copy = device.captures.copy_that_uses(block.start, block.bytes)) {
    device.report({Severity::fatal, Code::dangling_copy,
                   "a copy keeps the address of host memory that is freed before the graph runs",
                   *copy});
  }
}

}  // namespace

Work host_work(Device& device, const HostFunction& function) {
  static std::once_flag started;
  std::call_once(started, [&] { std::thread(run_neglected_functions, &device).detach(); });
  const auto run = [function](const Operation&) {
    ReentrancyGuard::is_held = false;  // its accesses are to be watched
    is_in_host_function = true;
    function();
    is_in_host_function = false;
    ReentrancyGuard::is_held = true;
    return 0.0;
  };
  return {operation_of("a host function"), run, cudaGraphNodeTypeHost};
}

const host::Filter& Driver::filter() { return device_.host_filter; }

void Driver::observe(const host::Event& event) {
  const ReentrancyGuard guard;
  std::visit([&](const auto& own) { on_event(device_, own); }, event);
}

}  // namespace sim
