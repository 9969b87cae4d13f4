#include "common/simulator/isa/decoder/symbols.hpp"

#include "common/simulator/include/diagnostic.hpp"

namespace sim {

using Kind = ptx::Operand::Kind;
using ptx::StateSpace;

Symbols::Symbols(Module& in_module, Kernel& in_kernel,
                 const std::map<std::string_view, Address>& shared,
                 const ptx::Function& of_function, DecodedFunction& code)
    : module(in_module), kernel(in_kernel), function(of_function), shared_(shared) {
  constexpr std::size_t alignment = 16;
  std::size_t end = 0;
  for (std::size_t i = 0; i < function.variables.size(); ++i) {
    const ptx::Variable& variable = function.variables[i];
    Extent& extent = extents_.emplace_back();
    if (variable.space == StateSpace::shared) {
      const auto found = shared.find(variable.name);
      locations_.push_back({variable.space, found == shared.end() ? 0 : found->second});
    } else if (function.is_kernel && i < kernel.parameters.size()) {
      locations_.push_back({variable.space, kernel.arguments->start + kernel.parameters[i].offset});
    } else {
      end += -end % std::max(variable.alignment, alignment);
      extent = {static_cast<std::uint32_t>(end), static_cast<std::uint32_t>(variable.bytes)};
      end += variable.bytes;
      if (end >= addresses::stack_bytes) throw Unsupported{"this much local memory"};
      add_local(variable, extent);
      if (i < function.results + function.parameters) {
        (i < function.results ? code.results : code.parameters).push_back(extent);
      }
    }
  }
  code.frame_bytes = end + -end % 64;
}

void Symbols::add_local(const ptx::Variable& variable, Extent extent) {
  const bool is_argument = variable.space == StateSpace::parameter &&
                           locations_.size() >= function.results + function.parameters;
  const Address whole = is_argument ? 0 : add_local_region("the thread's local memory", extent, {});
  locations_.push_back({variable.space, whole, true});
  if (!module.syntax().is_debug || variable.space != StateSpace::local) return;

  // The compiler puts all of a function's local arrays into one, and DWARF says where each is.
  std::map<std::size_t, const ptx::SourceVariable*> largest;
  for (const ptx::SourceVariable& source : module.debug_info().variables_of(function.name)) {
    for (const ptx::Home& home : source.homes) {
      if (home.symbol != variable.name || home.offset + source.type->bytes > extent.bytes) continue;
      const ptx::SourceVariable*& known = largest[home.offset];
      if (known == nullptr || known->type->bytes < source.type->bytes) known = &source;
    }
  }
  for (const auto& [offset, source] : largest) {
    if (source->type->bytes == 0) continue;
    const Extent part{static_cast<std::uint32_t>(extent.offset + offset),
                      static_cast<std::uint32_t>(source->type->bytes)};
    steps_[offset] = add_local_region(source->name, part, shape_of(*source->type)) - whole;
  }
}

Address Symbols::add_local_region(std::string name, Extent extent, ArrayShape shape) {
  std::deque<Region>& regions = kernel.local_variables;
  if (regions.size() == addresses::most_local_variables) {
    throw Unsupported{"this many local variables"};
  }
  const Address start = addresses::local(regions.size(), extent.offset);
  regions.push_back({.space = Space::local,
                     .name = std::move(name),
                     .start = start,
                     .size = extent.bytes,
                     .shape = std::move(shape)});
  return start;
}

std::optional<SymbolAddress> Symbols::find(const ptx::Operand& operand) const {
  if (operand.kind == Kind::variable) return locations_[operand.index];
  if (operand.kind != Kind::symbol) return std::nullopt;
  const bool is_reserved = operand.name.starts_with(reserved_shared_memory);
  const auto shared = shared_.find(is_reserved ? reserved_shared_memory : operand.name);
  if (shared != shared_.end()) return SymbolAddress{StateSpace::shared, shared->second};
  const std::optional<Address> address = module.address_of(operand.name);
  return address ? std::optional(SymbolAddress{StateSpace::global, *address}) : std::nullopt;
}

std::optional<Extent> Symbols::in_frame(const ptx::Operand& operand) const {
  if (operand.kind != Kind::variable) return std::nullopt;
  const SymbolAddress& location = locations_[operand.index];
  if (!location.in_frame || location.space != StateSpace::parameter) return std::nullopt;
  return extents_[operand.index];
}

Address Symbols::step_to_local(std::size_t offset) const {
  const auto found = steps_.find(offset);
  return found == steps_.end() ? offset : found->second;
}

}  // namespace sim
