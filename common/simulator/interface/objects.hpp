// What the driver can create, and what it tells of the things that it has.
#pragma once

#include <optional>
#include <variant>

#include "common/simulator/include/texture.hpp"
#include "common/simulator/interface/card.hpp"

namespace sim {

enum class ObjectKind {
  stream,
  event,
  graph,
  executable_graph,
  texture,
  registration,
  array,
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

struct DeviceInfo {
  Card card;
  std::size_t free_bytes;
  cudaError_t sticky_error;
};

struct KernelInfo {
  cudaFuncAttributes attributes = {};
  std::vector<std::size_t> parameter_sizes = {};
};

struct StreamInfo {
  unsigned flags;
  int priority;
  cudaStreamCaptureStatus capture;
};

struct NodeInfo {
  cudaGraphNode_t handle;
  bool is_root;
  cudaGraphNode_t original;  // in a clone
};

}  // namespace sim
