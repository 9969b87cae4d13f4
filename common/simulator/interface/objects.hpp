// What the driver can create, and what it tells of the things that it has.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <variant>

#include "common/simulator/include/host_events.hpp"
#include "common/simulator/include/texture.hpp"
#include "common/simulator/interface/card.hpp"
#include "common/simulator/interface/commands.hpp"

namespace sim {

enum class ObjectKind {
  stream,
  event,
  graph,
  executable_graph,
  texture,
  registration,
  array,
  memory,
  pool,
  mipmap,
  blas_handle,
  random_generator
};

// The device code of one of nvcc's objects.
struct NewModule {
  const void* fat_binary;
};

struct NewSymbol {
  void* module;
  const void* on_host;
  const char* name;
  std::optional<std::size_t> variable_bytes = {};  // none for a kernel
};

struct NewStream {
  bool is_blocking;
  int priority;
};

struct NewEvent {
  bool is_timed;
};

struct NewGraph {
  std::optional<cudaGraph_t> original = {};  // of a clone
};

struct NewExecutableGraph {
  cudaGraph_t graph;
  unsigned long long flags;
};

// Of the program's own memory, as pinned.
struct NewRegistration {
  void* start;
  std::size_t bytes;
};

// One that its caller holds, such as a cuBLAS handle. The driver knows only whether it is alive.
struct CallersObject {
  ObjectKind kind;
  void* handle;
};

using NewObject = std::variant<NewModule, NewSymbol, NewStream, NewEvent, NewGraph,
                               NewExecutableGraph, Texture, NewRegistration, CallersObject>;

inline constexpr std::size_t default_stack_bytes = 1024;  // for each thread

struct DeviceInfo {
  Card card;
  std::size_t free_bytes;
  cudaError_t sticky_error;
  std::uint64_t resets;
  std::size_t heap_bytes;
  bool has_used_heap;  // a kernel has called malloc
  std::size_t stack_bytes;
  bool has_started_runtime;  // a function of the runtime has been called
  bool has_used_context;     // one that needs the device
};

struct KernelInfo {
  cudaFuncAttributes attributes = {};
  std::vector<std::size_t> parameter_sizes = {};
  std::vector<std::size_t> parameter_offsets = {};
  const char* symbol = nullptr;
};

struct MemoryInfo {
  Space space;
  AddressRange range;
};

// Of the memory that graphs allocate.
struct GraphMemoryInfo {
  std::size_t bytes = 0;
  std::size_t most_bytes = 0;
};

using Nodes = std::vector<cudaGraphNode_t>;

// What a graph keeps alive, as do its clones and their launches, and how many times it holds each.
using References = std::map<std::shared_ptr<void>, std::uint64_t>;

struct StreamInfo {
  std::size_t number;
  unsigned flags;
  int priority;
};

struct CaptureInfo {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  std::uint64_t number = 0;
  cudaGraph_t graph = nullptr;
  std::span<const cudaGraphNode_t> tail = {};  // what the stream's next node will depend on
};

struct NodeInfo {
  cudaGraphNodeType type;
  const Command& command;
  const Nodes& dependencies;
  cudaGraph_t graph;
  cudaGraphNode_t original;  // in a clone
};

}  // namespace sim
