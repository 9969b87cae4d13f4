// Who took part in something that a check has found, and what they did.
#pragma once

#include <vector_types.h>

#include <cstdint>
#include <optional>
#include <string>

namespace sim {

enum class Deed {
  none,
  reads,
  writes,
  updates,
  waits_at_barrier,
  waits_for_warp,
  polls,
  copies_to,
  copies_from,
  multiplies,
  waits_for_registers,
  waits_for_warpgroup
};

struct Participant {
  struct Thread {
    dim3 grid;
    dim3 block;
    std::uint64_t block_number;
    int number;  // in its block
  };

  struct Mbarrier {
    std::string name;
    int parity;  // of its present phase
    int missing_arrivals;
    int missing_bytes;

    bool operator==(const Mbarrier&) const = default;
  };

  // One that waits for a number of threads, as `bar.sync 1, 256` does.
  struct CountedBarrier {
    unsigned number;
    unsigned threads;
    unsigned arrived;
  };

  Deed deed = Deed::none;
  std::string operation = {};         // such as "kernel add" or "cudaMemcpy"; empty for host code
  std::optional<Thread> thread = {};  // of a kernel
  std::optional<Mbarrier> mbarrier = {};  // that it waits at, as is the next
  std::optional<CountedBarrier> counted_barrier = {};
};

}  // namespace sim
