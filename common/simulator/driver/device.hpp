// A simulated device: its card, memory, modules and streams, and the plugins that extend it.
#pragma once

#include "common/simulator/driver/api_error.hpp"
#include "common/simulator/driver/captures.hpp"
#include "common/simulator/driver/card.hpp"
#include "common/simulator/driver/registry.hpp"
#include "common/simulator/driver/resources.hpp"
#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/config.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/launch_policy.hpp"
#include "common/simulator/include/reentrancy_guard.hpp"

namespace sim {

struct Device {
  explicit Device(const Config& config);

  // Makes a plugin, and adds it at each extension point that it has.
  template <typename Plugin, typename... Arguments>
  Plugin& install(Arguments&&... arguments) {
    const auto plugin = std::make_shared<Plugin>(std::forward<Arguments>(arguments)...);
    plugins.push_back(plugin);
    if constexpr (std::is_base_of_v<Observer, Plugin>) context.observers.add(*plugin);
    if constexpr (std::is_base_of_v<Pass, Plugin>) context.passes.push_back(plugin.get());
    if constexpr (std::is_base_of_v<LaunchPolicy, Plugin>) policies.push_back(plugin.get());
    return *plugin;
  }

  // Runs the body of the runtime function `name`. As under compute-sanitizer, a failed call is a
  // hazard even if the program ignores it.
  cudaError_t call(const char* name, const std::function<void()>& body);
  [[noreturn]] void exit_unsupported(const Unsupported& unsupported);

  // Adds work to the stream, or to its capture. Returns what must be finished for the work to be.
  VectorClock enqueue(cudaStream_t stream, Work work, const VectorClock& after = {});
  // What the host would have to wait for, to wait for the stream.
  VectorClock end_of(cudaStream_t stream);
  std::shared_ptr<Capture> capture_of(cudaStream_t stream) {
    return captures.of(queue.stream(stream));
  }
  // Spends work that cannot be done in part, unless a policy leaves it out.
  bool afford(std::uint64_t work);

  Region* region_at(const void* pointer) const { return context.memory.find(pointer); }
  void report(const Diagnostic& diagnostic) { reporter.report(diagnostic); }
  template <auto listen, typename Event>
  void tell(const Event& event) const {
    context.observers.tell<listen>(event);
  }

  // These two are safe in a signal handler.
  FixedTrace fixed_trace() const;
  bool is_device_address(const void* pointer) const {
    return addresses::is_device(address_of(pointer)) && region_at(pointer) != nullptr;
  }

  Card card;
  Context context;
  Reporter reporter;
  Registry registry;
  Queue queue{context.observers};
  Captures captures;
  Resources resources;
  std::deque<CUgraph_st> graphs;  // never shrinks, so a stale handle is recognised
  std::vector<LaunchPolicy*> policies;
  std::vector<std::shared_ptr<void>> plugins;
};

inline constinit thread_local cudaError_t last_error = cudaSuccess;

}  // namespace sim
