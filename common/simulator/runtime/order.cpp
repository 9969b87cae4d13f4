#include "common/simulator/runtime/order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <utility>
#include <vector>

namespace sim {
namespace {

struct PastOperation {
  Time start;
  OperationInfo info;
  dim3 grid = {};
  dim3 block = {};
};

struct PastBlock {
  Time start;
  uint3 index;
  Time published = 0;  // its accesses before this time are visible to a block that has signalled
};

SIM_STATE std::deque<PastOperation> operations;
SIM_STATE std::vector<PastBlock> blocks;
Time operation_start = 0;
Time operation_enqueued = 0;
bool follows_all_operations = true;

// Clocks only grow, so what earlier blocks have left in these is harmless.
Time barrier_time = 0;
Time fence_time = 0;
bool block_has_signalled = false;
std::array<Time, max_block_size / warp_size> warp_time;
std::array<std::array<Time, warp_size>, max_block_size>
    lane_time;  // a vector clock for each thread
std::array<Time, max_block_size> thread_fenced, thread_published, thread_signalled;

template <typename Spans>
auto& span_at(Spans& spans, Time time) {
  return *std::prev(std::ranges::upper_bound(spans, time, {}, &Spans::value_type::start));
}

bool waits_for(const OperationInfo& later, const OperationInfo& earlier) {
  const auto found = later.waits_for.find(earlier.stream);
  return found != later.waits_for.end() && found->second >= earlier.waits_for.at(earlier.stream);
}

bool ordered_in_block(const Access& earlier) {
  if (earlier.thread == actor || earlier.time < barrier_time) return true;
  const int warp = actor / warp_size;
  if (earlier.thread / warp_size == warp &&
      earlier.time < std::max(warp_time[warp], lane_time[actor][earlier.thread % warp_size])) {
    return true;
  }
  return earlier.time < thread_published[earlier.thread] && earlier.time < thread_signalled[actor];
}

std::string coordinates(uint3 index, dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  if (shape.y > 1) return fmt::format("({}, {})", index.x, index.y);
  return std::to_string(index.x);
}

}  // namespace

Time now = 1;
Time block_start = 0;
int actor = the_host;

void begin_operation(OperationInfo operation) {
  // Work runs only when the host waits for it, so what ran before this was enqueued is in order.
  follows_all_operations = true;
  for (auto past = operations.rbegin();
       past != operations.rend() && past->start > operation.enqueued; ++past) {
    follows_all_operations = follows_all_operations && waits_for(operation, past->info);
  }
  operation_enqueued = operation.enqueued;
  operation_start = block_start = tick();
  operations.push_back({operation_start, std::move(operation)});
}

void begin_block(uint3 index, dim3 grid, dim3 block) {
  operations.back().grid = grid;
  operations.back().block = block;
  block_start = tick();
  blocks.push_back({block_start, index});
  block_has_signalled = false;
}

void pass_barrier() { barrier_time = tick(); }

void synchronise_lanes(int warp, unsigned lanes, bool whole_warp) {
  tick();
  if (whole_warp) {
    warp_time[warp] = now;
    return;
  }
  std::array<Time, warp_size> joined{};
  for (int lane = 0; lane < warp_size; ++lane) {
    if ((lanes >> lane & 1) == 0) continue;
    std::ranges::transform(joined, lane_time[warp * warp_size + lane], joined.begin(),
                           std::ranges::max);
    joined[lane] = now;
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    if ((lanes >> lane & 1) != 0) lane_time[warp * warp_size + lane] = joined;
  }
}

void record_fence(bool across_blocks) {
  thread_fenced[actor] = tick();
  if (across_blocks) fence_time = now;
}

bool has_fenced() { return thread_fenced[actor] > block_start; }

void signal_other_threads() {
  blocks.back().published = fence_time;
  block_has_signalled = true;
  thread_published[actor] = thread_fenced[actor];
  thread_signalled[actor] = now + 1;
}

bool happens_before(const Access& earlier) {
  if (earlier.time < operation_enqueued || actor == the_host) return true;
  if (earlier.thread == the_host) return false;
  if (earlier.time < operation_start) {
    return follows_all_operations || waits_for(operations.back().info, operation_at(earlier.time));
  }
  if (actor == the_copy_engine) return true;
  if (earlier.time >= block_start) return ordered_in_block(earlier);
  return block_has_signalled && earlier.time < span_at(blocks, earlier.time).published;
}

Distance distance_to(const Access& earlier) {
  if (earlier.thread == the_host) return Distance::host;
  if (earlier.time < operation_start) return Distance::other_operation;
  if (earlier.time < block_start) return Distance::other_block;
  return earlier.thread / warp_size == actor / warp_size ? Distance::same_warp
                                                         : Distance::same_block;
}

const OperationInfo& operation_at(Time time) { return span_at(operations, time).info; }

std::string who(int thread, Time time) {
  if (thread == the_host) return "host code";
  const PastOperation& operation = span_at(operations, time);
  if (thread == the_copy_engine) return operation.info.name;
  const dim3 block = operation.block;
  const auto number = static_cast<unsigned>(thread);
  const uint3 index{number % block.x, number / block.x % block.y, number / block.x / block.y};
  return fmt::format("thread {} of block {}", coordinates(index, block),
                     coordinates(span_at(blocks, time).index, operation.grid));
}

}  // namespace sim
