#include "common/simulator/api/host_functions.hpp"

#include <csignal>
#include <thread>

#include "common/simulator/api/api.hpp"

namespace sim {
namespace {

// A program may wait for its function by its own means, and make no call that would run it. So once
// it has left the runtime alone for a while, this thread waits for the function on its behalf.
[[noreturn]] void run_neglected_functions() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  for (std::uint64_t calls = 0;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    const ReentrancyGuard guard;
    const Queue& queue = device().queue;
    if (std::exchange(calls, queue.calls()) == queue.calls()) run_host_functions();
  }
}

}  // namespace

void run_host_functions() {
  Queue& queue = device().queue;
  if (const Operation* function = queue.newest_pending(cudaGraphNodeTypeHost)) {
    api("a host function", [&] { queue.finish(VectorClock(function->waits_for)); });
  }
}

Work host_work(const std::function<void()>& function) {
  static std::once_flag started;
  std::call_once(started, [] { std::thread(run_neglected_functions).detach(); });
  const auto run = [function](const Operation&) {
    ReentrancyGuard::is_held = false;  // its accesses are to be watched
    function();
    ReentrancyGuard::is_held = true;
    return 0.0;
  };
  return {operation_of("a host function"), run, cudaGraphNodeTypeHost};
}

}  // namespace sim
