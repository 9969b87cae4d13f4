// The driver: all that the CUDA runtime, the libraries and the host's hooks can ask of a device.
//
// Arguments and results are plain data, apart from the body of a call(), a HostFunction, a
// LibraryCall and RandomNumbers.
#pragma once

#include "common/simulator/include/host_events.hpp"
#include "common/simulator/interface/api_error.hpp"
#include "common/simulator/interface/commands.hpp"
#include "common/simulator/interface/objects.hpp"
#include "common/support/callback.hpp"

namespace sim {

struct Device;

// Which captures make this thread refuse a call that is unsafe in one.
inline constinit thread_local cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;

class Driver {
 public:
  // The point that a stream has reached, or at which an event was recorded.
  using Marker = std::variant<cudaStream_t, cudaEvent_t>;

  explicit Driver(Device& device) : device_(device) {}

  // Runs the body of the runtime function `name`. An operation that fails throws an ApiError, which
  // this reports and returns. Once a kernel has failed, so does every call that uses the device.
  cudaError_t call(const char* name, sys::Callback body, bool uses_device = true);
  [[noreturn]] void exit_unsupported(const char* feature);
  // Counts work that the host does. If it is optional, a sample may refuse it.
  bool spend(std::uint64_t work, bool is_optional = false);

  // The device.
  DeviceInfo info();
  void set_heap_size(std::size_t bytes);
  void set_stack_size(std::size_t bytes);
  cudaError_t reset();

  // Kernels and variables, by their addresses in host code.
  KernelInfo kernel(const void* function);
  void set_dynamic_shared_limit(const void* function, int bytes);
  void allow_large_clusters(const void* function, bool allows);
  void set_cluster_side(const void* function, int axis, int blocks);
  // For the occupancy functions. It is 0 if the launch has no clusters.
  std::uint64_t cluster_size(const KernelLaunch& launch);
  AddressRange variable(const void* symbol);

  // Memory.
  void* allocate(const char* function, Space space, std::size_t bytes, OptionalStream stream);
  void free(void* pointer, bool is_pinned, OptionalStream stream);
  std::optional<MemoryInfo> memory_at(const void* pointer);  // none if it is pageable or freed
  GraphMemoryInfo graph_memory();

  // Modules and their symbols, and everything else that has a handle.
  void* create(const NewObject& object);
  void require(ObjectKind kind, const void* handle);
  void destroy(ObjectKind kind, void* handle);

  // Streams and events.
  StreamInfo stream(cudaStream_t handle);
  void submit(OptionalStream stream, Command command);
  void wait(std::optional<Marker> marker);  // with none, for the whole device
  bool poll(Marker marker);
  double microseconds_between(cudaEvent_t start, cudaEvent_t stop);

  // Captures. With no graph, the nodes go to a new one. `frame` is the top of the caller's stack.
  void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode,
                     std::optional<cudaGraph_t> graph = {}, const Nodes& after = {});
  cudaGraph_t end_capture(cudaStream_t stream, const void* frame);
  CaptureInfo capture(cudaStream_t stream);
  void set_capture_tail(cudaStream_t stream, const Nodes& tail);
  // For a call that cannot be captured. With no stream, it is one that may wait for the device or
  // allocate, which only a relaxed capture allows.
  void refuse_in_capture(OptionalStream stream);

  // Graphs.
  cudaGraphNode_t add_node(cudaGraph_t graph, const Nodes& after, Command command);
  void remove_node(cudaGraphNode_t node);
  void set_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to, bool exists);
  // With an executable graph, this changes only that one's copy of the node.
  void set_node(std::optional<cudaGraphExec_t> executable, cudaGraphNode_t node, Command command);
  const Nodes& nodes(cudaGraph_t graph);
  References& references(cudaGraph_t graph);
  NodeInfo node(cudaGraphNode_t handle);

  // Executable graphs.
  void launch(cudaGraphExec_t executable, cudaStream_t stream);
  cudaGraphExecUpdateResultInfo update(cudaGraphExec_t executable, cudaGraph_t graph);
  unsigned long long flags_of(cudaGraphExec_t executable);
  bool& is_enabled(cudaGraphExec_t executable, cudaGraphNode_t node);

  // Host code. The filter is brought up to date by every call().
  const host::Filter& filter();
  void observe(const host::Event& event);

 private:
  Device& device_;
};

// That of the process's simulation.
Driver driver();

}  // namespace sim
