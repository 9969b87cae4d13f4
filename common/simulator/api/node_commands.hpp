// Turns the parameters of a graph's node into its command. Each throws an ApiError for bad ones.
#pragma once

#include "common/simulator/api/api.hpp"

namespace sim {

// For a copy node that is given its pointers and its size, and perhaps a variable for one side.
struct LinearCopy {
  const void* target;
  const void* source;
  std::size_t bytes;
  cudaMemcpyKind kind;
  Pitched Copy::* symbol_side = nullptr;
  std::size_t offset = 0;
};

inline Command command_of(Command command) { return command; }
Command command_of(const LinearCopy& copy);
Command command_of(const cudaKernelNodeParams* kernel);
Command command_of(const cudaMemcpy3DParms* copy);
Command command_of(const cudaMemsetParams* fill);
Command command_of(const cudaHostNodeParams* host);
Command command_of(const cudaMemAllocNodeParams* allocation);
Command command_of(const cudaGraphNodeParams* any);

// The command of a node, which must be of that type.
template <typename T>
const T& command_in(cudaGraphNode_t node) {
  const T* command = std::get_if<T>(&driver().node(node).command);
  refuse_if(command == nullptr, "the node is of another type");
  return *command;
}

}  // namespace sim
