// Writes to device memory that are not a kernel's.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace sim {

// Checks a copy and queues it, and waits for it where the real runtime would.
void enqueue_copy(const char* function, void* target, const void* source, std::size_t bytes,
                  cudaMemcpyKind kind, cudaStream_t stream, bool synchronous);

// Queues the writing of `bytes` from `source`, which is read at once, as the work of `function`.
void enqueue_write(const char* function, void* target, const void* source, std::size_t bytes,
                   cudaStream_t stream);

}  // namespace sim
