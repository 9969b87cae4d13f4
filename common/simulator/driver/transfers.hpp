// Copies and fills: checks them, and makes the work that does them.
#pragma once

#include "common/simulator/driver/work.hpp"
#include "common/simulator/engine/memory/texture.hpp"

struct cudaArray {  // NOLINT(readability-identifier-naming): what a cudaArray_t points to
  sim::Image image;
};

namespace sim {

struct Device;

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

struct Copy {
  const char* function;
  Pitched target;
  Pitched source;
  Box box;
  cudaMemcpyKind kind = cudaMemcpyDefault;
  Operation::Kind purpose = Operation::Kind::copy;
};

struct Fill {
  const char* function;
  Pitched target;
  Box box;
  std::uint32_t value = 0;
  std::size_t value_bytes = 1;
  Operation::Kind purpose = Operation::Kind::other;
};

// These throw an ApiError.
Copy copy_of(Device& device, const char* function, const cudaMemcpy3DParms& parameters);
Work copy_work(Device& device, const Copy& copy);
Work fill_work(Device& device, const Fill& fill);

// Queue the work, and wait for it where the real runtime would.
void enqueue_copy(Device& device, const Copy& copy, cudaStream_t stream, bool is_synchronous);
void enqueue_fill(Device& device, const Fill& fill, cudaStream_t stream, bool is_synchronous);

// Queues the writing of `values`, as the work of cuRAND's function. A sample may leave them out.
void enqueue_random_numbers(Device& device, const char* function, void* target, std::size_t bytes,
                            std::vector<std::byte> values, cudaStream_t stream);

// For a library's work. Returns where the memory really is, and tells the observers of the access.
// With no operation, it checks the range instead, and may throw an ApiError.
std::byte* touch_for_library(Device& device, const Operation* operation, const Pitched& memory,
                             Box box, bool writes);

}  // namespace sim
