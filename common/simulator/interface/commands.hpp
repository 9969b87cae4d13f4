// What can be put in a stream or a graph.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <variant>

#include "common/simulator/include/trace.hpp"

namespace sim {

// With no stream, a call is the synchronous kind.
using OptionalStream = std::optional<cudaStream_t>;

// Rows of bytes, in slices.
struct Box {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;

  std::size_t bytes() const { return width * height * depth; }
};

struct Pitched {
  const void* start = nullptr;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};

struct KernelLaunch {
  const void* function = nullptr;
  dim3 grid = {};
  dim3 block = {};
  std::size_t shared_bytes = 0;
  bool is_cooperative = false;
  Trace origin = host_trace();
  std::vector<std::byte> arguments = {};  // with no padding between them
};

struct Copy {
  const char* function;
  Pitched target;
  Pitched source;
  Box box;
  cudaMemcpyKind kind = cudaMemcpyDefault;
};

struct Fill {
  const char* function;
  Pitched target;
  Box box;
  std::uint32_t value = 0;
  std::size_t value_bytes = 1;
};

struct RandomNumbers {
  const char* function;
  void* target;
  std::size_t bytes;
  std::vector<std::byte> values;  // a sample may leave them out
};

using HostFunction = std::function<void()>;

// A library's work, which the host does. The body is called at once to check its operands, and
// again in the stream to compute. `locate` gives an operand's real place in the host's memory.
struct LibraryCall {
  using Locate = std::function<std::byte*(const Pitched&, Box, bool writes)>;

  const char* function;
  std::function<void(const Locate& locate, bool is_running)> body;
};

struct EventRecord {
  cudaEvent_t event;
};

struct EventWait {
  cudaEvent_t event;
};

using Command = std::variant<KernelLaunch, Copy, Fill, RandomNumbers, HostFunction, LibraryCall,
                             // Only in a stream. The last launches the graph.
                             EventRecord, EventWait, cudaGraphExec_t,
                             // Only in a graph: an empty node, and a child graph.
                             std::monostate, cudaGraph_t>;

}  // namespace sim
