// The calls that rewritten CUDA code makes into the simulator.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// These must leave no frame of their own, so that a report names the line that used them.
#define SIM_INLINE inline __attribute__((always_inline))
// The simulator's own bookkeeping is not the program's access to memory.
#define SIM_UNWATCHED __attribute__((no_sanitize("thread")))

namespace sim {

// A kernel with its arguments bound.
struct KernelCall {
  const char* name;
  const char* mangled_body;  // tells the instances of a template apart
  int max_block_size;
  void (*run)(void* arguments);
  const void* arguments;
  std::size_t arguments_size;
};

// A launch is these two calls, in this order.
void stage(const KernelCall& call);
void launch(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

// The thread has run off the end of its kernel, as opposed to returning early.
void reach_kernel_end();

// A declared variable's type.
struct Layout {
  std::size_t bytes;
  std::size_t element_size;
  int rank;  // 0 unless it is an array of at most three dimensions
  std::size_t extents[3];
};

void* shared_memory(const char* name, const Layout& layout);
void* dynamic_shared_memory();
bool name_dynamic_shared(const char* name, std::size_t element_size);
void* variable_memory(const char* name, const volatile void* initial, const Layout& layout,
                      bool managed);

struct Tally {
  int yes;
  int threads;
};
Tally barrier(bool vote);

enum class WarpCall { sync, shuffle, vote, active_mask };
struct Exchange {
  unsigned lanes;               // who took part
  const std::uint64_t* values;  // what each of them offered
};
Exchange exchange(WarpCall call, unsigned mask, std::uint64_t value);
std::uint64_t shuffle(unsigned mask, std::uint64_t value, int source_lane);
int lane();

// The threads for which an atomic is indivisible, or a fence keeps its order.
enum class Scope { block, device };

// How an atomic comes by the value that it stores.
enum class Update { combine, exchange, compare_and_swap };

// Called just before the operation itself.
void atomic_access(const volatile void* address, std::size_t bytes, Scope scope, Update update);
void fence(Scope scope);

// The last `zeros` of the `bytes` are filled with zeros, and not read.
void start_async_copy(void* target, const void* source, std::size_t bytes, std::size_t zeros);
void commit_async_copies();
void wait_for_async_copies(std::size_t batches_left);

// Moves the thread's virtual clock on, and returns it. One cycle is a nanosecond.
long long advance_clock(unsigned nanoseconds);

[[noreturn]] void trap();
[[noreturn]] void unsupported(const char* what);

}  // namespace sim
