// What each statement of PTX costs once ptxas has turned it into the card's own instructions.
#pragma once

#include "common/simulator/include/counts.hpp"
#include "common/simulator/isa/decoder/uses.hpp"

namespace profile {

struct Cost {
  enum class Role {
    computes,
    loads,
    stores,
    is_atomic,
    branches,  // nothing after it can be moved before it
    commits_copies,
    waits_for_copies
  };

  const sim::ptx::Statement* statement;
  sim::Uses uses;
  Role role = Role::computes;
  Counts counts = {};  // for one warp, but the operations are for one lane
  double latency = 0;  // in cycles; memory's is added when the address is known
  double stall = 0;    // cycles for which the warp does nothing else

  bool is_read_only = false;  // a load that may go before earlier stores
  bool is_shared = false;
  bool is_asynchronous = false;  // cp.async
  bool is_aggregated = false;    // an atomic for which ptxas adds up the warp's values first
  bool is_retried = false;       // in shared memory, this atomic is a loop
  bool is_plain_increment = false;
  // See ptxas.hpp for these.
  bool is_repeated = false;
  bool is_hoisted = false;
  bool is_unrolled = false;
  bool is_gather = false;
};

// One for each statement.
std::vector<Cost> costs_of(const sim::ptx::Function& function, const sim::Flow& flow);

}  // namespace profile
