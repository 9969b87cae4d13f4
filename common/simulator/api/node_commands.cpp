#include "common/simulator/api/node_commands.hpp"

namespace sim {
namespace {

// CUDA has two forms of each of these, with the same fields.

Command kernel_command(const auto& kernel) {
  if (kernel.extra != nullptr) throw Unsupported{"a kernel's arguments in `extra`"};
  return with_arguments({kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes},
                        kernel.kernelParams);
}

Command fill_command(const auto& fill) {
  const std::size_t size = fill.elementSize;
  refuse_if(size != 1 && size != 2 && size != 4, "an element must have 1, 2 or 4 bytes");
  refuse_if(fill.height > 1 && fill.width * size > fill.pitch, "a row is wider than the pitch");
  return Fill{
      "a memset node", {fill.dst, fill.pitch}, {fill.width * size, fill.height}, fill.value, size};
}

Command host_command(const auto& host) {
  refuse_if(host.fn == nullptr, "the function is null");
  return [function = host.fn, data = host.userData] { function(data); };
}

Command allocation_command(const auto& allocation) {
  const cudaMemPoolProps& pool = allocation.poolProps;
  refuse_if(pool.allocType != cudaMemAllocationTypePinned,
            "its allocType is not cudaMemAllocationTypePinned");
  refuse_if(pool.location.type != cudaMemLocationTypeDevice || pool.location.id != 0,
            "its location is not device 0");
  return Allocation{allocation.bytesize};
}

}  // namespace

Command command_of(const LinearCopy& copy) {
  const Copy plain{"a copy node", {copy.target}, {copy.source}, {copy.bytes}, copy.kind};
  return copy.symbol_side == nullptr ? plain : with_symbol(plain, copy.symbol_side, copy.offset);
}

Command command_of(const cudaKernelNodeParams* kernel) { return kernel_command(given(kernel)); }

Command command_of(const cudaMemcpy3DParms* copy) { return copy_of("a copy node", given(copy)); }

Command command_of(const cudaMemsetParams* fill) { return fill_command(given(fill)); }

Command command_of(const cudaHostNodeParams* host) { return host_command(given(host)); }

Command command_of(const cudaMemAllocNodeParams* allocation) {
  return allocation_command(given(allocation));
}

Command command_of(const cudaGraphNodeParams* any) {
  switch (given(any).type) {
    case cudaGraphNodeTypeKernel:
      return kernel_command(any->kernel);
    case cudaGraphNodeTypeMemcpy:
      return command_of(&any->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_command(any->memset);
    case cudaGraphNodeTypeHost:
      return host_command(any->host);
    case cudaGraphNodeTypeGraph:
      return any->graph.graph;
    case cudaGraphNodeTypeEmpty:
      return {};
    case cudaGraphNodeTypeWaitEvent:
      return EventWait{any->eventWait.event};
    case cudaGraphNodeTypeEventRecord:
      return EventRecord{any->eventRecord.event};
    case cudaGraphNodeTypeMemAlloc:
      return allocation_command(any->alloc);
    case cudaGraphNodeTypeMemFree:
      return Deallocation{any->free.dptr};
    default:
      refuse_if(any->type >= cudaGraphNodeTypeCount, "there is no such type of node");
      throw Unsupported{"a graph's conditional nodes and semaphores"};
  }
}

}  // namespace sim
