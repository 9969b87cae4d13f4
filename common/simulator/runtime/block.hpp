// Runs the threads of one block. Each goes on until it must wait for others.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <string>

#include "common/simulator/include/sim/device.hpp"
#include "common/simulator/runtime/order.hpp"

// Kernels see these as constants.
extern uint3 threadIdx, blockIdx;  // NOLINT(readability-identifier-naming)
extern dim3 blockDim, gridDim;     // NOLINT(readability-identifier-naming)

namespace sim {

enum class State { ready, polling, at_warp_call, at_barrier, returned, reached_end };

struct Thread {
  State state = State::ready;
  uint3 index = {};
  Place waiting_at = {};
  WarpCall call = WarpCall::sync;
  unsigned mask = 0;  // the lanes that it names; once released, those that came
  std::uint64_t offer = 0;
  long long clock = 0;
  int times_given_way = 0;
  bool is_busy = false;  // see Activity::busy_threads

  bool has_exited() const { return state == State::returned || state == State::reached_end; }
};

extern std::array<Thread, max_block_size> threads;

// An error after which a real context is unusable. cudaDeviceReset clears it.
extern cudaError_t sticky_error;

// Runs block `blockIdx`, its warps in a random order. Returns its longest thread's nanoseconds.
long long run_block(const KernelCall& kernel, std::mt19937_64& random);

// Suspends the running thread until the scheduler finds it ready again.
void wait(State state, Place place);

// Lets the other threads run if this one keeps finding the same value at `address`.
void yield_if_polling(const char* address);

// Lets the block's other threads run before this one goes on. Returns false if it does not, which
// is so after a thread's first few calls: a loop that retries would take quadratic time.
bool give_way();

// Reports a fatal hazard and ends the kernel. In host code it ends the program.
[[noreturn]] void stop_kernel(cudaError_t error, const char* kind, const std::string& text);

}  // namespace sim
