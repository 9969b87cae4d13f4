// Where the things that a function names are, within one kernel.
#pragma once

#include "common/simulator/isa/decoder/module.hpp"

namespace sim {

// The block's memory that cooperative groups keep for themselves.
inline constexpr std::string_view reserved_shared_memory = "%reserved_smem_offset_";

struct SymbolAddress {
  ptx::StateSpace space;
  Address address;        // in that space, but generic for all except shared memory
  bool in_frame = false;  // the address lacks the start of the call's frame
};

class Symbols {
 public:
  // Lays out the function's frame.
  Symbols(Module& module, Kernel& kernel, const std::map<std::string_view, Address>& shared,
          const ptx::Function& function, DecodedFunction& code);

  // A variable or a function.
  std::optional<SymbolAddress> find(const ptx::Operand& operand) const;
  // A parameter, a result or an argument, or nothing if the operand is none of those.
  std::optional<Extent> in_frame(const ptx::Operand& operand) const;
  // What to add to the frame's address to point at this offset, as the variable that starts there.
  Address step_to_local(std::size_t offset) const;

  Module& module;
  Kernel& kernel;
  const ptx::Function& function;

 private:
  void add_local(const ptx::Variable& variable, Extent extent);
  Address add_local_region(std::string name, Extent extent, ArrayShape shape);

  const std::map<std::string_view, Address>& shared_;
  std::vector<Extent> extents_;  // of the function's variables
  std::vector<SymbolAddress> locations_;
  std::map<std::size_t, Address> steps_;
};

std::unique_ptr<Kernel> decode_kernel(Module& module, const ptx::Function& entry);
void decode_function(const Symbols& symbols, DecodedFunction& code);

}  // namespace sim
