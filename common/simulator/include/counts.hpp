// What a kernel, or one line of it, asks of a card.
#pragma once

#include <array>
#include <bit>

#include "common/simulator/include/device_spec.hpp"
#include "common/simulator/include/request_shape.hpp"

namespace profile {

using namespace sim::hardware;

struct Counts {
  // Instructions of a warp, as ptxas would make them. The rest are parts of the first.
  double instructions = 0;
  double idle_instructions = 0;  // the share of them that lanes sit out
  double float_instructions = 0;
  double logic_instructions = 0;
  double multiply_instructions = 0;  // on whole numbers
  double double_instructions = 0;
  double special_instructions = 0;   // reciprocals, logarithms, sines and conversions
  double division_instructions = 0;  // those that divisions and remainders turn into
  double maths_instructions = 0;     // those that sinf, expf and the like turn into
  double constant_replays = 0;       // for lanes that want different places in constant memory

  double float_operations = 0;  // of single lanes; a multiply-add is two
  double double_operations = 0;
  double tensor_operations = 0;
  double tensor_cost = 0;      // in the time of an operation on halves
  double warpgroup_cost = 0;   // the part of that which wgmma has
  double narrow_products = 0;  // multiply-adds of warps, on halves or bytes, with no tensor core

  double global_requests = 0;
  double global_loads = 0;     // those of the requests that only read
  double narrow_requests = 0;  // how many fewer there could be with 16 bytes for each lane
  double sectors = 0;
  double ideal_sectors = 0;
  double gathered_sectors = 0;  // of those two, the parts whose addresses come from an array
  double ideal_gathered_sectors = 0;
  double global_wavefronts = 0;  // cycles of the L1 cache
  double l2_cost = 0;            // in the time that L2 takes to read a sector
  double l2_reads = 0;           // sectors
  double dram_bytes = 0;
  double dram_reads = 0;  // bytes
  double dram_cost = 0;   // in the time that DRAM takes to stream a byte

  double shared_requests = 0;
  double shared_wavefronts = 0;  // passes over the banks
  double ideal_shared_wavefronts = 0;
  double shuffles = 0;
  double local_wavefronts = 0;
  double local_stores = 0;  // sectors

  double global_atomics = 0;  // of single lanes
  double atomic_requests = 0;
  double atomic_addresses = 0;  // the different ones in each request
  double atomic_l2_cost = 0;
  double atomic_cycles = 0;  // that they would take if all were on one address
  double shared_atomic_wavefronts = 0;

  double warp_cycles = 0;  // that warps would take if each had the card to itself

  Counts& add(const Counts& other, double weight = 1);
};

using CountsAsArray = std::array<double, sizeof(Counts) / sizeof(double)>;

inline Counts& Counts::add(const Counts& other, double weight) {
  auto sums = std::bit_cast<CountsAsArray>(*this);
  const auto terms = std::bit_cast<CountsAsArray>(other);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * terms[i];
  return *this = std::bit_cast<Counts>(sums);
}

}  // namespace profile
