// What a profiled program leaves in its folder for the `workbook` program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/simulator/include/counts.hpp"
#include "common/support/files.hpp"

namespace profile {

// One warp's load, store or atomic.
struct Request {
  static constexpr std::int64_t idle = -1;

  bool is_shared = false;
  int width = 0;                           // in bytes, for each lane
  std::vector<std::int64_t> offsets = {};  // by lane, from a multiple of 128 bytes
};

struct Line {
  std::vector<std::pair<std::string, int>> trace = {};  // files and lines, innermost call first
  Counts counts = {};
  Request request = {};  // its most wasteful one, if it has any
};

// A launch, worked out from a sample of its blocks.
struct Measurement {
  std::vector<Line> lines = {};
  double working_blocks = 0;  // those that do not leave almost at once
  double block_cycles = 0;    // of such a block that has the card to itself
  double slowest_block_cycles = 0;
  double busiest_address_cycles = 0;  // of the atomics that queue for it

  std::uint64_t blocks_run = 0;
  bool has_skipped_loops = false;
  bool is_cut_short = false;  // a block did not finish, so there is more work than this

  Counts total() const;
};

struct OperationRecord {
  enum class Kind { kernel, to_device, to_host, on_device, library, call_begins, call_ends };

  Kind kind = Kind::kernel;
  std::string name = {};
  std::uint64_t id = 0;
  std::uint64_t stream = 0;
  std::vector<std::uint64_t> after = {};  // the operations that it waits for
  std::uint64_t waited_for = 0;           // how many had ended before the host enqueued it
  bool is_in_graph = false;

  double bytes = 0;       // that a copy or a fill moves; the least that a call could
  double operations = 0;  // the least that a call needs
  bool is_pageable = false;

  std::string symbol = {};
  std::string ptx_file = {};
  std::string measurement_file = {};  // empty if the launch could not be measured
  std::array<std::uint64_t, 3> grid = {};
  std::array<std::uint64_t, 3> block = {};
  std::uint64_t dynamic_shared_bytes = 0;
  bool is_left_out = false;  // only its sample was run
  double seconds = 0;        // on a real GPU

  std::uint64_t blocks() const { return grid[0] * grid[1] * grid[2]; }
  int block_size() const { return static_cast<int>(block[0] * block[1] * block[2]); }
};

// Each is written as it ends, so that a crash loses nothing.
void append_operation(const sys::Path& folder, const OperationRecord& operation);
std::vector<OperationRecord> read_operations(const sys::Path& folder);

void write_measurement(const sys::Path& file, const Measurement& measurement);
Measurement read_measurement(const sys::Path& file);

}  // namespace profile
