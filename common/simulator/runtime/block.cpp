#include "common/simulator/runtime/block.hpp"

#include <alloca.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#include "common/simulator/runtime/access.hpp"
#include "common/simulator/runtime/fibers.hpp"
#include "common/simulator/runtime/traffic.hpp"
#include "common/simulator/runtime/warp.hpp"

uint3 threadIdx, blockIdx;  // NOLINT(readability-identifier-naming)
dim3 blockDim, gridDim;     // NOLINT(readability-identifier-naming)

namespace sim {
namespace {

constexpr int polls_before_yielding = 32;
constexpr int most_times_given_way = 2;
constexpr int patience = 4096;  // rounds in which a block may do nothing but poll

const KernelCall* running_kernel = nullptr;
Tally tally;

struct Poll {
  const char* address = nullptr;
  std::uint32_t value = 0;
  int repeats = 0;
} latest_poll;

// As on a GPU, every thread starts with its own bitwise copy of the arguments.
[[gnu::noinline]] void run_kernel() {
  const std::size_t size = running_kernel->arguments_size;
  running_kernel->run(std::memcpy(alloca(size), running_kernel->arguments, size));
}

[[noreturn]] void thread_body() {
  for (;;) {
    run_kernel();
    wait(threads[actor].state == State::reached_end ? State::reached_end : State::returned, {});
  }
}

// Runs the lanes until each has exited, is polling, or waits for something outside the warp.
void run_warp(int warp, std::span<Thread> lanes) {
  for (Thread& lane : lanes) {
    if (lane.state == State::polling) lane.state = State::ready;
  }
  do {
    for (std::size_t i = 0; i < lanes.size() && sticky_error == cudaSuccess; ++i) {
      if (lanes[i].state != State::ready) continue;
      actor = warp * warp_size + static_cast<int>(i);
      threadIdx = lanes[i].index;
      latest_poll = {};
      resume_fiber(actor, thread_body);
    }
  } while (sticky_error == cudaSuccess && release_warp_calls(warp, lanes));
  if (counting_traffic) finish_warp_traffic();
}

// Returning before a barrier is legal. Going round it is not, though the two look alike to a GPU.
void check_barrier(std::span<Thread> block, const Thread& first) {
  const auto stray = std::ranges::find_if(block, [&](const Thread& thread) {
    return thread.state == State::reached_end ||
           (thread.state == State::at_barrier && thread.waiting_at != first.waiting_at);
  });
  if (stray == block.end() || !first_time("divergent-barrier", first.waiting_at)) return;
  const bool skipped = stray->state == State::reached_end;
  report({Severity::hazard, "divergent-barrier",
          fmt::format("{} waits at this barrier, but {} {}",
                      who(static_cast<int>(&first - block.data())),
                      who(static_cast<int>(stray - block.begin())),
                      skipped ? "goes round it to the end of the kernel" : "waits at another"),
          first.waiting_at.trace(), skipped ? Trace{} : stray->waiting_at.trace()});
}

// Returns false if no thread is left.
bool release_barrier(std::span<Thread> block) {
  const auto first = std::ranges::find(block, State::at_barrier, &Thread::state);
  if (first == block.end()) return false;
  check_barrier(block, *first);
  tally = {};
  for (Thread& thread : block) {
    if (thread.state != State::at_barrier) continue;
    tally.yes += static_cast<int>(thread.offer);
    ++tally.threads;
    thread.state = State::ready;
  }
  pass_barrier();
  ++counts.barriers;
  return true;
}

std::span<Thread> start_threads() {
  auto* thread = threads.begin();
  for (unsigned z = 0; z < blockDim.z; ++z) {
    for (unsigned y = 0; y < blockDim.y; ++y) {
      for (unsigned x = 0; x < blockDim.x; ++x) *thread++ = {.index = {x, y, z}, .waiting_at = {}};
    }
  }
  return {threads.begin(), thread};
}

}  // namespace

std::array<Thread, max_block_size> threads;
cudaError_t sticky_error = cudaSuccess;

long long run_block(const KernelCall& kernel, std::mt19937_64& random) {
  running_kernel = &kernel;
  begin_block(blockIdx, gridDim, blockDim);
  const std::span<Thread> block = start_threads();
  std::vector<int> warps((block.size() + warp_size - 1) / warp_size);
  std::iota(warps.begin(), warps.end(), 0);

  for (int idle_rounds = 0; sticky_error == cudaSuccess;) {
    std::ranges::shuffle(warps, random);
    for (const int warp : warps) {
      const auto rest = block.subspan(static_cast<std::size_t>(warp) * warp_size);
      run_warp(warp, rest.first(std::min<std::size_t>(rest.size(), warp_size)));
    }
    if (std::ranges::count(block, State::polling, &Thread::state) > 0) {
      // What they wait for may be the work of a block that has not started.
      const bool alone = gridDim.x * gridDim.y * gridDim.z == 1;
      if (++idle_rounds > patience && !alone) unsupported("blocks that wait for each other");
    } else if (sticky_error == cudaSuccess && !release_barrier(block)) {
      break;
    }
  }
  if (sticky_error != cudaSuccess) abandon_fibers();
  return std::ranges::max(block, {}, &Thread::clock).clock;
}

void wait(State state, Place place) {
  threads[actor].state = state;
  threads[actor].waiting_at = place;
  settle_accesses();
  suspend_fiber();
}

void yield_if_polling(const char* address) {
  Poll poll{address};
  std::memcpy(&poll.value, address, sizeof poll.value);
  const bool same = poll.address == latest_poll.address && poll.value == latest_poll.value;
  poll.repeats = same ? latest_poll.repeats + 1 : 0;
  latest_poll = poll;
  if (poll.repeats == polls_before_yielding) wait(State::polling, {});
}

bool give_way() {
  // Traffic is counted for whole warps, which this would split.
  if (actor < 0 || counting_traffic) return false;
  if (threads[actor].times_given_way == most_times_given_way) return false;
  ++threads[actor].times_given_way;
  wait(State::polling, {});
  return true;
}

void stop_kernel(cudaError_t error, const char* kind, const std::string& text) {
  report({Severity::fatal, kind, text, current_trace()});
  if (actor < 0) std::abort();
  sticky_error = error;
  for (;;) suspend_fiber();
}

void reach_kernel_end() { threads[actor].state = State::reached_end; }

Tally barrier(bool vote) {
  threads[actor].offer = vote ? 1 : 0;
  wait(State::at_barrier, SIM_CALLER);
  return tally;
}

long long advance_clock(unsigned nanoseconds) { return threads[actor].clock += nanoseconds; }

}  // namespace sim
