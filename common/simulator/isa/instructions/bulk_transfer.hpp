// Moves the bytes of a bulk copy, in packs of 16. To the observers, 32 packs are one access.
#pragma once

#include "common/simulator/engine/warp.hpp"
#include "common/simulator/include/tensor_map.hpp"
#include "common/simulator/isa/instructions/updates.hpp"

namespace sim {

struct BulkTransfer {
  struct Pack {
    Address in_tile;  // the side in shared memory; the target, if both sides are there
    Address outside;
    std::uint32_t bytes = bulk_pack_bytes;  // fewer past the edge of a tensor

    bool operator==(const Pack&) const = default;
  };

  std::vector<Pack> packs = {};
  int swizzle = 0;        // as in AsyncWork
  Type type = Type::b32;  // of the elements
  bool fills_with_nan = false;
  bool rounds_to_tf32 = false;  // in a load
  bool flushes = false;         // subnormals, in an addition

  // The target holds poison until the barrier has counted the bytes. Both addresses are moved to
  // the block of that rank, if there is one.
  void load(Warp& warp, int lane, Address barrier, std::optional<int> rank = {},
            bool is_repeat = false) const;
  // Without a function, it replaces what was there.
  void store(Warp& warp, int lane, const UpdateFunction& reduce) const;
};

}  // namespace sim
