// The one simulated device, and what every function of the runtime does with it.
#pragma once

#include <mutex>
#include <utility>

#include "common/simulator/driver/api_error.hpp"
#include "common/simulator/driver/captures.hpp"
#include "common/simulator/driver/card.hpp"
#include "common/simulator/driver/registry.hpp"
#include "common/simulator/driver/resources.hpp"
#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/launch_policy.hpp"
#include "common/simulator/include/simulation.hpp"

namespace sim {

struct Device {
  Device();

  // Spends work that cannot be done in part, unless a policy leaves it out.
  bool afford(std::uint64_t work);

  Card card;
  Context context;
  Reporter reporter;
  std::vector<std::unique_ptr<Observer>> checks;
  Registry registry{context};
  Queue queue{context.observers};
  Captures captures;
  Resources resources;
  std::deque<CUgraph_st> graphs;  // never shrinks, so a stale handle is recognised
  std::vector<LaunchPolicy*> policies;
  std::recursive_mutex mutex;
};

// Made on first use and never destroyed, since constructors and destructors of globals call CUDA.
// The simulator's tables are made with `new` for the same reason.
Device& device();

// While one of these exists, its thread has the device to itself, and the host's hooks are off.
class ReentrancyGuard {
 public:
  ReentrancyGuard() : lock_(device().mutex), was_held_(std::exchange(is_held, true)) {}
  ReentrancyGuard(const ReentrancyGuard&) = delete;
  ReentrancyGuard& operator=(const ReentrancyGuard&) = delete;
  ~ReentrancyGuard() { is_held = was_held_; }

  static inline constinit thread_local bool is_held = false;

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  bool was_held_;
};

inline constinit thread_local cudaError_t last_error = cudaSuccess;

// Runs the body of the runtime function `name`. As under compute-sanitizer, a failed call is a
// hazard even if the program ignores it.
cudaError_t api(const char* name, const std::function<void()>& body = [] {});

inline Region* region_at(const void* pointer) { return device().context.memory.find(pointer); }
inline void report(const Diagnostic& diagnostic) { device().reporter.report(diagnostic); }

template <auto listen, typename Event>
void tell(const Event& event) {
  device().context.observers.tell<listen>(event);
}

// Adds work to the stream, or to its capture. Returns what must be finished for the work to be.
VectorClock enqueue(cudaStream_t stream, Work work, const VectorClock& after = {});
// What the host would have to wait for, to wait for the stream.
VectorClock end_of(cudaStream_t stream);
std::shared_ptr<Capture> capture_of(cudaStream_t stream);

}  // namespace sim
