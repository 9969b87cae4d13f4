// A simulated device: its card, memory, modules and streams, and the plugins that extend it.
#pragma once

#include "common/simulator/driver/captures.hpp"
#include "common/simulator/driver/executable_graph.hpp"
#include "common/simulator/driver/graph_memory.hpp"
#include "common/simulator/driver/registry.hpp"
#include "common/simulator/driver/resources.hpp"
#include "common/simulator/driver/stream_order.hpp"
#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/config.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/launch_policy.hpp"
#include "common/simulator/include/reentrancy_guard.hpp"

struct CUevent_st {  // NOLINT(readability-identifier-naming): what a cudaEvent_t points to
  static constexpr auto kind = sim::ObjectKind::event;

  bool is_timed;
  std::optional<sim::VectorClock> recorded = {};
  std::shared_ptr<sim::Capture> capture = {};
  sim::Nodes captured = {};
};

namespace sim {

inline constinit thread_local bool is_in_host_function = false;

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

  [[noreturn]] void exit_unsupported(const Unsupported& unsupported);

  // For a stream that is not being captured. Returns what must be finished for the work to be.
  VectorClock enqueue(cudaStream_t stream, Work work, const VectorClock& after = {});
  // What the host would have to wait for, to wait for the stream.
  VectorClock end_of(cudaStream_t stream);
  std::shared_ptr<Capture> capture_of(cudaStream_t stream) {
    return captures.of(queue.stream(stream));
  }
  // Spends work that cannot be done in part, unless a policy leaves it out.
  bool afford(std::uint64_t work);

  // What the handle points to. Throws an ApiError if it has been destroyed.
  template <typename Object>
  Object& alive(Object* handle) const {
    resources.require(Object::kind, handle);
    return *handle;
  }

  std::size_t free_bytes() const;
  Region& allocate(const char* function, Space space, std::size_t bytes);
  void release(Region& region);
  // It is installed at its first use, since it listens to every access.
  StreamOrder& stream_order();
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
  bool card_follows_code;
  Queue queue{context.observers};
  Captures captures;
  Resources resources;
  Graphs graphs{*this};
  GraphMemory graph_memory{*this};
  // These two never shrink, so a stale handle is recognised.
  std::deque<CUevent_st> events;
  std::deque<CUgraphExec_st> executables;
  host::Filter host_filter;
  std::map<const void*, const Site*> host_sites;
  std::vector<LaunchPolicy*> policies;
  std::vector<std::shared_ptr<void>> plugins;
  StreamOrder* installed_stream_order = nullptr;
  std::size_t stack_bytes = default_stack_bytes;
  std::uint64_t resets = 0;
  bool has_started_runtime = false;
  bool has_used_context = false;
};

}  // namespace sim
