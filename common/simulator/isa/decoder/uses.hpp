// Which registers a statement writes and reads, and what becomes of the values that it loads.
#pragma once

#include "common/simulator/isa/decoder/flow.hpp"

namespace sim {

// Whether its first operand is written.
bool has_result(const ptx::Statement& statement);

struct Uses {
  explicit Uses(const ptx::Statement& statement);

  std::vector<std::uint32_t> written;
  std::vector<std::uint32_t> read;
};

struct LoadHints {
  bool is_polled = false;       // the value decides whether a loop goes on
  bool is_only_copied = false;  // it is stored, and not used
  bool is_stored_back = false;  // a store to the same address follows, as in +=
  bool may_end_loop = false;    // as is_polled, but of any load, and with no benefit of the doubt
};

// One for each statement.
std::vector<LoadHints> load_hints(const ptx::Function& function, const Flow& flow, bool is_debug);

}  // namespace sim
