// From what a launch does to how long it takes. book/manual/profiling.md explains it.
#pragma once

#include "common/simulator/include/occupancy.hpp"
#include "common/simulator/include/profile_records.hpp"

namespace profile {

enum class Limit {
  dram,
  l2,
  l1,
  shared_memory,
  instructions,
  doubles,
  special_functions,
  tensor_cores,
  one_address,
  latency,
  few_blocks,
  block_starts,
  uneven_blocks,
  waiting_blocks,
  launch
};

// As ptxas reports them. All but the last are for each thread.
struct Resources {
  int registers = 0;
  int stack_bytes = 0;
  int spilled_bytes = 0;
  int shared_bytes = 0;
};

struct Workload {
  Counts counts;
  Resources resources;
  int block_size = 0;
  std::size_t shared_bytes = 0;  // of a block, static and dynamic
  double blocks = 0;
  double distinct_bytes = 0;  // of global memory that it touches
  Occupancy occupancy = {};
  // These four are as in a Measurement.
  std::vector<BlockRun> runs = {};
  Chain chain = {};
  double working_blocks = 0;
  double busiest_address_cycles = 0;
  double launch_seconds = measured::launch_seconds;

  // Its count is that of all the runs.
  BlockRun mean_block() const;
  Occupancy occupancy_with(const DeviceSpec& gpu, int registers) const {
    return occupancy_of(gpu.architecture, block_size, shared_bytes, registers);
  }
  double waves(const DeviceSpec& gpu) const {
    return working_blocks / (gpu.multiprocessors * occupancy.blocks);
  }
};

struct Estimate {
  double seconds = 0;
  Limit limit = Limit::launch;
  // The share of the time for which each part of the card is busy.
  double dram = 0;
  double l2 = 0;
  double l1 = 0;
  double compute = 0;
  double tensor_cores = 0;
};

Estimate estimate(const DeviceSpec& gpu, const Workload& workload);

// How much of what sets that limit is in these counts, in no particular unit.
double load_on(Limit limit, const DeviceSpec& gpu, const Counts& counts);

// Of floating-point operations in a second.
struct Peaks {
  double floats;
  double doubles;
  double tensor;
};
Peaks peaks_of(const DeviceSpec& gpu);

// No kernel that moves these bytes and does these operations of single threads could be quicker.
double least_seconds(const DeviceSpec& gpu, double bytes, double operations);

}  // namespace profile
