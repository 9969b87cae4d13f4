// What the student's code did in one call, as the simulator saw it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/simulator/include/traffic.hpp"

namespace grading {

struct Launch {
  std::string kernel;
  sim::Trace where;
  std::uint64_t blocks = 0;
  std::uint64_t block_size = 0;
  std::vector<std::byte> arguments = {};
  std::uint64_t steps = 0;
};

struct BufferUse {
  std::uint64_t bytes_written = 0;  // by kernels
  std::uint64_t bytes_filled = 0;   // by the answer's copies and memsets
};

struct Copies {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  sim::Trace last = {};
};

using Blocks = std::set<std::uint64_t>;  // each block of each launch has its own number

struct Writers {
  Blocks all;
  Blocks plain;  // those that used no atomic
};

// An input is known by its value, so that it is still recognised in a copy.
struct Watchlist {
  std::vector<float> inputs;
  std::vector<const void*> outputs;
};

struct Activity {
  std::vector<Launch> launches;
  std::map<std::string, std::uint64_t, std::less<>> calls;  // by name of runtime function
  std::map<std::string, BufferUse> buffers;
  Copies to_device;
  Copies to_host;
  std::uint64_t bytes_allocated = 0;
  std::uint64_t bytes_written = 0;       // by kernels, to any memory but shared
  std::uint64_t bytes_read_by_host = 0;  // from pinned or managed memory
  bool has_host_written = false;         // to such memory
  std::uint64_t busy_threads = 0;        // those that touched any memory but shared
  std::uint64_t graph_nodes = 0;
  std::uint64_t global_atomics = 0;
  std::uint64_t shared_atomics = 0;
  sim::Trace global_atomic_at;
  sim::Trace float_atomic_at;            // in any memory
  std::uint64_t shuffles = 0;            // and reductions; counted once for a warp
  std::uint64_t tensor_products = 0;     // multiply-adds on the tensor cores
  std::uint64_t warpgroup_products = 0;  // those of them that wgmma did
  std::uint64_t remote_accesses = 0;     // to the shared memory of another block, by warps
  sim::Lanes loading_warps = 0;        // by their number in a block, those that started a bulk load
  sim::Lanes multiplying_warps = 0;    // and those that started a wgmma
  std::uint64_t barriers = 0;          // counted once for a block
  std::uint64_t steps = 0;             // instructions, counted for each thread: a measure of work
  std::vector<sim::AccessSite> sites;  // only in a test of technique
  std::map<float, Blocks> readers;     // of each watched input, in any memory but shared
  std::map<const void*, Writers> writers;  // of each watched output
};

}  // namespace grading
