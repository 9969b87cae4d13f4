// The changes that a programmer could make to a kernel, and what each would do to its counts.
#pragma once

#include <string>

#include "common/profiler/model.hpp"

namespace profile {

struct Change {
  // A change that only hides latency or waste is left out if removing a waste gains as much.
  enum class Kind { removes_waste, restructures, hides };

  Kind kind;
  const char* topic;
  const char* name;
  std::string text;
  std::size_t line;
  Workload after;
};

// A kernel, and the changes that have been found for it.
struct Proposals {
  const DeviceSpec& gpu;
  const Workload& kernel;
  const std::vector<Counts>& lines;
  std::vector<Change> changes = {};

  // Adds a change that does nothing yet. Returns what the kernel would be after it.
  Workload& add(Change::Kind kind, const char* topic, const char* name, const Counts& line,
                std::string text);

  template <typename Blame>
  const Counts& worst(Blame blame) const {
    return *std::ranges::max_element(lines, {}, blame);
  }
};

void propose_for_memory(Proposals& proposals);
void propose_for_arithmetic(Proposals& proposals);
void propose_for_blocks(Proposals& proposals);

// Multiplies each block's time apart from memory, and its trips to memory.
void shorten_blocks(Workload& workload, double share_of_cycles, double share_of_trips);

// Takes out so many instructions, none of which is floating-point arithmetic.
void drop_instructions(Workload& workload, double count);

// The same work in `factor` times as many blocks, each of which takes `share` of the time.
void divide_blocks(Workload& workload, double factor, double share);

}  // namespace profile
