#include <fmt/format.h>

#include "common/profiler/advice.hpp"
#include "common/support/figures.hpp"

namespace profile {

std::string name_of(Limit limit) {
  constexpr std::array names{"dram",
                             "l2",
                             "l1",
                             "shared-memory",
                             "instructions",
                             "doubles",
                             "special-functions",
                             "tensor-cores",
                             "one-address",
                             "latency",
                             "few-blocks",
                             "block-starts",
                             "launch"};
  return names.at(static_cast<std::size_t>(limit));
}

std::string describe_limit(const DeviceSpec& gpu, const Workload& workload, Limit limit) {
  const Counts& counts = workload.counts;
  switch (limit) {
    case Limit::dram:
      return fmt::format("Memory bandwidth: {} go to and from DRAM.",
                         sys::bytes(counts.dram_bytes));
    case Limit::l2:
      return counts.atomic_cycles > counts.l2_cost / 4
                 ? fmt::format("The L2 cache: it carries out {} atomics.",
                               sys::amount(counts.global_atomics))
                 : "The L2 cache: more requests get past L1 than it can serve.";
    case Limit::l1:
      return fmt::format("The L1 cache: it must look up {} sectors, for {} requests.",
                         sys::amount(counts.sectors), sys::amount(counts.global_requests));
    case Limit::shared_memory:
      return fmt::format("Shared memory: loads, stores and shuffles take {} passes over the banks.",
                         sys::amount(counts.shared_wavefronts + counts.shared_atomic_wavefronts +
                                     counts.shuffles));
    case Limit::instructions:
      return fmt::format("Instructions: the warps must issue {} of them.",
                         sys::amount(counts.instructions));
    case Limit::doubles:
      return fmt::format(
          "Arithmetic on doubles: this card does it at 1/{:g} of the rate for floats.",
          gpu.architecture.float_rate / gpu.architecture.double_rate);
    case Limit::special_functions:
      return "Special functions: divisions, sines, logarithms and conversions share a few slow "
             "units.";
    case Limit::tensor_cores:
      return "The tensor cores: they are busy nearly all the time.";
    case Limit::one_address:
      return fmt::format(
          "Atomics on one address: {} atomics in all wait their turn at a few places.",
          sys::amount(counts.global_atomics));
    case Limit::latency:
      return "Latency: the warps mostly wait for their own loads and results, with too few in "
             "flight.";
    case Limit::few_blocks:
      return fmt::format(
          "Too few blocks: the card could hold {} warps, and only {} at work.",
          sys::amount(gpu.multiprocessors * workload.occupancy.most_warps),
          workload.working_blocks * workload.occupancy.warps_in_block < 1.5
              ? "one is"
              : sys::amount(workload.working_blocks * workload.occupancy.warps_in_block) + " are");
    case Limit::block_starts:
      return fmt::format("Starting blocks: there are {}, and each has little to do.",
                         sys::amount(workload.blocks));
    default:
      return "The launch: the kernel does too little to outlast it.";
  }
}

}  // namespace profile
