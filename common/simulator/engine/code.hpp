// A kernel and the functions that it calls, decoded and ready to run.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "common/simulator/engine/memory/addresses.hpp"
#include "common/simulator/engine/registers.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class Warp;

struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

// A byte at a time, this makes a float of about -1.7e38, and an index far from any array.
inline constexpr int unset_byte = 0xfe;

struct Instruction {
  using Execute = void (*)(const void* operands, Warp& warp, Lanes lanes);
  using Operands = std::unique_ptr<const void, void (*)(const void*)>;

  Execute execute = nullptr;
  Operands operands = {nullptr, nullptr};
  bool is_guarded = false;
  Lanes guard_inversion = 0;
  Register<bool> guard = {};
  std::uint32_t trace = 0;  // in DecodedFunction::traces
};

// Comes before an instruction, with all of the path's lanes, but only in a warp that a pass has
// told to take side steps. So it costs the other warps nothing.
using SideStep = std::function<void(Warp&, Lanes)>;

// Part of a call's frame in local memory.
struct Extent {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct DecodedFunction {
  std::string_view symbol;
  std::vector<Instruction> instructions;
  std::vector<SideStep> side_steps;  // by instruction
  std::vector<Trace> traces;
  std::vector<CacheLine> constants;
  BankSizes register_bytes = {};
  std::uint32_t frame_bytes = 0;
  std::vector<Extent> parameters;
  std::vector<Extent> results;
};

// Where a call finds its arguments and leaves its results, in the caller's frame.
struct Linkage {
  std::vector<Extent> arguments;
  std::vector<Extent> results;
};

// A function, as reached from the kernel by one chain of calls. Lanes that are in the same Call
// have their registers and their frame in the same place, so they can run together.
struct Call {
  const DecodedFunction* code = nullptr;
  Call* caller = nullptr;
  const Linkage* linkage = nullptr;
  std::uint32_t return_to = 0;
  std::uint32_t depth = 0;
  BankSizes registers = {};  // where they start
  std::uint32_t frame = 0;
  std::size_t recursion_bytes = 0;      // of a card's stack, since a function first called itself
  std::vector<const Site*> sites = {};  // by instruction, made when first needed
  std::map<std::pair<std::uint32_t, const DecodedFunction*>, std::unique_ptr<Call>> callees = {};
};

// What a kernel needs on a real card.
struct MachineCode {
  int registers = 0;  // for each thread; 0 if unknown
  std::map<std::string, std::size_t, std::less<>> frame_bytes =
      {};  // of the functions that it calls
};

struct Kernel {
  std::string name;
  std::uint64_t max_block_size = sim::max_block_size;
  std::optional<dim3> block;  // that it declares, as is the next
  std::optional<dim3> cluster;
  bool grid_counts_clusters = false;
  bool needs_cluster = false;
  unsigned max_cluster_size = 0;  // from __launch_bounds__, or 0
  bool uses_async_proxy = false;
  bool maps_addresses = false;  // to other blocks of its cluster
  MachineCode on_card;
  std::vector<std::uint64_t> constants;  // that it compares values with
  bool is_data_dependent = true;         // an address or a branch may depend on what it loads
  std::vector<Extent> parameters;
  std::vector<std::size_t> element_sizes;  // of what each parameter points to, or 0; may be empty
  Region* arguments = nullptr;             // what the parameters are parts of

  std::map<Address, DecodedFunction> functions;  // by their addresses
  Call entry;

  std::deque<Region> local_variables;   // by their number in an address; `start` is in the frame
  std::deque<Region> shared_variables;  // by their slot; the first is the dynamic memory
  // A descriptor of wgmma has room only for a position. With those, all the variables have slot 0.
  bool has_descriptors = false;
  std::size_t static_shared_bytes = 0;
  // The part of shared memory that the card keeps for cooperative groups, and starts at zero.
  std::size_t reserved_shared_position = 0;
  std::size_t reserved_shared_bytes = 0;

  Region& dynamic_shared() { return shared_variables.front(); }
  // The size of a block's own part of the shared state space. One for each rank of the cluster
  // follows.
  Address shared_window() const {
    return (has_descriptors ? 1 : shared_variables.size() + 1) << addresses::shared_slot_bits;
  }
};

}  // namespace sim
