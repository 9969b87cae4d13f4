// How many blocks of a kernel a multiprocessor holds at once.
#pragma once

#include "common/simulator/include/counts.hpp"

namespace profile {

// As ptxas reports them. All but the last are for each thread.
struct Resources {
  int registers = 0;
  int stack_bytes = 0;
  int spilled_bytes = 0;
  int shared_bytes = 0;
};

struct Occupancy {
  int blocks = 0;  // 0 if not even one fits
  int warps_in_block = 0;
  int most_warps = 0;
  const char* limited_by = "";

  double share() const { return static_cast<double>(blocks * warps_in_block) / most_warps; }
};

Occupancy occupancy_of(const Architecture& architecture, const Resources& resources, int block_size,
                       std::size_t dynamic_shared_bytes);

}  // namespace profile
