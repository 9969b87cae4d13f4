#include <fmt/format.h>

#include "common/profiler/advice.hpp"
#include "common/support/figures.hpp"

namespace profile {

namespace {

// In the order of the limits: a name, and a noun.
constexpr std::pair<const char*, const char*> limit_words[]{
    {"dram", "memory bandwidth"},
    {"l2", "the L2 cache"},
    {"l1", "the L1 cache"},
    {"shared-memory", "shared memory"},
    {"instructions", "the rate of instructions"},
    {"doubles", "arithmetic on doubles"},
    {"special-functions", "the special function units"},
    {"tensor-cores", "the tensor cores"},
    {"one-address", "atomics on one address"},
    {"latency", "latency"},
    {"few-blocks", "the number of blocks"},
    {"block-starts", "starting blocks"},
    {"uneven-blocks", "the longest blocks"},
    {"waiting-blocks", "waiting for earlier blocks"},
    {"launch", "the launch"}};

}  // namespace

std::string name_of(Limit limit) { return limit_words[static_cast<int>(limit)].first; }

std::string noun_for(Limit limit) { return limit_words[static_cast<int>(limit)].second; }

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
                 : "The L2 cache: more requests miss L1 than L2 can serve.";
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
      return fmt::format("The tensor cores: they must do {} multiply-adds.",
                         sys::amount(counts.tensor_operations / 2));
    case Limit::one_address:
      return fmt::format("Atomics on one address: {} atomics run one at a time on a few addresses.",
                         sys::amount(counts.global_atomics));
    case Limit::latency:
      return "Latency: the warps mostly wait for their own loads and results, and too few are in "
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
    case Limit::uneven_blocks:
      return "Uneven blocks: a few long ones are still running when the rest have finished.";
    case Limit::waiting_blocks:
      return workload.chain.kind == Chain::Kind::relay
                 ? fmt::format("A relay: {} blocks take turns, each waiting for the one before.",
                               sys::amount(workload.chain.length))
                 : "Looking back: blocks spend most of their time waiting for earlier blocks' "
                   "totals.";
    default:
      return "The launch: launching the kernel takes longer than its work.";
  }
}

}  // namespace profile
