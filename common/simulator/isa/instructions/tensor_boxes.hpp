// Which bytes of a tensor a copy takes, and where they lie in shared memory.
#pragma once

#include "common/simulator/isa/instructions/bulk_transfer.hpp"

namespace sim {

struct TensorBox {
  Address map;
  std::vector<s32> corner;  // the innermost coordinate comes first
  Address tile;
  bool is_store;

  // Stops the kernel where a card would.
  BulkTransfer transfer(Warp& warp, int lane) const;
};

}  // namespace sim
