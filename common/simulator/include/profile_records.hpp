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
  Request request = {};                               // its most wasteful one, if it has any
  std::vector<std::pair<int, std::string>> ptx = {};  // the statements that ran, by their lines
};

// Blocks that start one after another, and are alike. The rest is for each of them.
struct BlockRun {
  double count = 0;
  double work = 0;    // in any unit that is the same for the whole launch
  double cycles = 0;  // with the card to itself, if L2 and DRAM answered at once
  double trips = 0;   // the times that it must wait for one of those
};

// Part of a buffer that an operation touches.
struct Footprint {
  double start = 0;
  double end = 0;
  double bytes = 0;  // between those, counting each once
};

// What a launch would move to and from DRAM for one buffer, if L2 kept nothing between blocks
// that are not neighbours.
struct BufferUse {
  struct Traffic {
    std::size_t line = 0;
    double bytes = 0;
    double reads = 0;
    double cost = 0;
  };

  Footprint footprint = {};
  double fetched = 0;  // as Footprint::bytes, but counting each as often as it is fetched
  std::vector<Traffic> traffic = {};
};

// How blocks wait for the results of earlier ones.
struct Chain {
  enum class Kind { none, relay, look_back };  // in a relay, a block cannot skip the one before

  Kind kind = Kind::none;
  double length = 0;      // in blocks
  double parallel = 1;    // the chains that take turns in the order of the blocks
  double lanes = 1;       // that look at once
  double hop_cycles = 0;  // from when a block reads, until it has written for the next
  std::size_t line = 0;
};

// What some of a block's warps, or one of its units, did over time.
struct Track {
  static constexpr std::size_t moments = 60;

  std::string name = {};
  std::string picture = {};  // for each moment: '#' if it works, '.' if it waits, and else a space
  double working = 0;        // as a share of the block's whole life
  double waiting = 0;
  std::size_t line = 0;  // where it waits longest
};

// Of one block that uses bulk copies or wgmma, if it had a multiprocessor to itself.
struct BlockTimeline {
  std::vector<Track> tracks = {};
  double cycles_shown = 0;
  double cycles = 0;
};

// A launch, worked out from a sample of its blocks.
struct Measurement {
  std::vector<Line> lines = {};  // their traffic with DRAM is in `buffers`
  std::vector<BufferUse> buffers = {};
  std::vector<BlockRun> runs = {};  // in the order of the launch
  Chain chain = {};
  BlockTimeline timeline = {};
  double working_blocks = 0;          // those that do not leave almost at once
  double busiest_address_cycles = 0;  // of the atomics that queue for it

  std::uint64_t blocks_run = 0;
  std::uint64_t blocks_sized = 0;  // those whose instructions were counted, if nothing else
  std::uint64_t queue_length = 0;  // if the blocks take their work from one. They stand for blocks.
  double uncertainty = 0;          // two standard errors of the total, as a share of it
  bool has_loaded_loops = false;   // data decides how long some loop is
  bool has_skipped_loops = false;
  bool is_cut_short = false;  // a block did not finish, so there is more work than this

  Counts total() const;
};

// What a speed check asks for.
struct Bar {
  std::string rival = {};
  double share = 1;          // of the rival's speed
  double rival_seconds = 0;  // on the default card, or 0 if that is unknown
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
  std::vector<Footprint> footprints = {};  // of a copy or a fill, on the device
  std::vector<Bar> bars = {};              // of a call

  std::string symbol = {};
  std::string ptx_file = {};
  bool is_relocatable = false;        // that PTX, which is then one of several files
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
