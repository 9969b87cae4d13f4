// Decides whether an earlier access is guaranteed to come before the present one.
//
// The simulator runs one operation, one block and one thread at a time, so every pair of accesses
// has an order here. A GPU promises only the order that synchronisation creates. A logical clock
// ticks at each synchronisation, and each kind of synchronisation records when it last took place.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>
#include <string>

#include "common/simulator/runtime/report.hpp"

namespace sim {

using Time = std::uint32_t;

inline constexpr int max_block_size = 1024;
inline constexpr int warp_size = 32;

// In place of a thread's number in its block:
inline constexpr int the_host = -1;
inline constexpr int the_copy_engine = -2;

struct Access {
  Time time = 0;  // 0 if there has been none
  Place place = {};
  std::int16_t thread = 0;
  std::uint8_t bytes : 4 = 0;        // which bytes of the word
  std::uint8_t initialised : 4 = 0;  // for a write: all the bytes written so far
  bool atomic : 1 = false;
  bool block_scope : 1 = false;  // atomic only among the threads of its block
};

// Counts of operations, by stream.
using Frontier = std::map<cudaStream_t, std::uint64_t>;

// A kernel, copy or other piece of work in a stream.
struct OperationInfo {
  std::string name;
  Trace origin;
  cudaStream_t stream = nullptr;
  Time enqueued = 0;
  Frontier waits_for = {};  // itself included
};

extern Time now;
extern Time block_start;
extern int actor;  // who is running: a thread, the_host or the_copy_engine

inline Time tick() { return ++now; }

void begin_operation(OperationInfo operation);
void begin_block(uint3 index, dim3 grid, dim3 block);
void pass_barrier();
void synchronise_lanes(int warp, unsigned lanes, bool whole_warp);
void record_fence(bool across_blocks);

// The running thread has used an atomic or a flag. That publishes what came before the latest
// fences, and lets this block see what others have published.
void signal_other_threads();
bool has_fenced();

bool happens_before(const Access& earlier);

// How far apart the present access and an earlier one are.
enum class Distance { same_warp, same_block, other_block, other_operation, host };
Distance distance_to(const Access& earlier);

const OperationInfo& operation_at(Time time);

// "thread 3 of block 0", "cudaMemcpy" or "host code".
std::string who(int thread, Time time = now);

}  // namespace sim
