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

  bool operator==(const Pitched&) const = default;
};

struct KernelLaunch {
  const void* function = nullptr;
  dim3 grid = {};
  dim3 block = {};
  std::size_t shared_bytes = 0;
  bool is_cooperative = false;
  Trace origin = host_trace();
  std::vector<std::byte> arguments = {};  // with no padding between them
  std::optional<dim3> cluster = {};
  bool may_start_early = false;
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
  void* generator;
  // Makes the values for a graph's later launches. If it is empty, they repeat those of the first.
  std::function<void(std::byte*)> generate_more = {};
};

using HostFunction = std::function<void()>;

// A library's work, which the host does. The body is called at once to check its operands, and
// again in the stream to compute. `locate` gives an operand's real place in the host's memory.
struct LibraryCall {
  using Locate = std::function<std::byte*(const Pitched&, Box, bool writes)>;

  const char* function;
  std::function<void(const Locate& locate, bool is_running)> body;
};

// In a capture, an external record or wait becomes a node. Any other only connects the streams.
struct EventRecord {
  cudaEvent_t event;
  bool is_external = false;
};

struct EventWait {
  cudaEvent_t event;
  bool is_external = false;
};

// A graph's memory has the same address at every launch. The driver chooses it.
struct Allocation {
  std::size_t bytes;
  void* start = nullptr;
};

struct Deallocation {
  void* start;
};

// The first is an empty node, and the second a child graph.
using Command =
    std::variant<std::monostate, cudaGraph_t, KernelLaunch, Copy, Fill, RandomNumbers, HostFunction,
                 LibraryCall, EventRecord, EventWait, Allocation, Deallocation>;

}  // namespace sim
