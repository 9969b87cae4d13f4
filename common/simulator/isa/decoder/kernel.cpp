// Finds all that a kernel can reach, lays out its arguments and shared memory, and decodes it.
#include <set>
#include <utility>

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/isa/decoder/symbols.hpp"
#include "common/simulator/isa/decoder/values.hpp"

namespace sim {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::size_t reserved_shared_bytes = 1024;
constexpr std::size_t fragment_alignment = 32;
constexpr std::size_t gap_bytes = 1024;
constexpr std::size_t most_gaps = 24;  // a descriptor reaches 256 KB

struct Reachable {
  explicit Reachable(const ptx::Module& of_module, const ptx::Function& entry) : module(of_module) {
    visit(entry.name);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t i = 0; i < functions.size(); ++i) visit_body(*functions[i]);
  }

  void visit_body(const ptx::Function& function) {
    for (const ptx::Variable& variable : function.variables) {
      if (variable.space == ptx::StateSpace::shared) shared.push_back(variable);
    }
    for (const ptx::Statement& statement : function.statements) {
      has_fragments = has_fragments || statement.name() == "wmma";
      has_descriptors = has_descriptors || statement.name() == "wgmma";
      has_bulk_copies =
          has_bulk_copies || statement.opcode.find(".async.bulk") != std::string::npos;
      maps_addresses = maps_addresses || statement.name() == "mapa";
      ptx::for_each_operand(statement, [&](const ptx::Operand& operand) {
        if (operand.kind == Kind::symbol) visit(operand.name);
        // A pointer may have been made by another kernel.
        if (operand.kind == Kind::reg && statement.name() == "call") visit_every_function();
      });
    }
  }

  void visit_every_function() {
    if (std::exchange(calls_through_pointer, true)) return;
    for (const auto& [name, variable] : module.variables) {
      for (const ptx::Relocation& pointer : variable.initial.relocations) visit(pointer.symbol);
    }
    for (const auto& [name, function] : module.functions) {
      for (const ptx::Statement& statement : function.statements) {
        if (statement.name() != "mov" || statement.operands.empty()) continue;
        if (module.functions.contains(statement.operands.back().name))
          visit(statement.operands.back().name);
      }
    }
  }

  void visit(std::string_view name) {
    if (name.starts_with(reserved_shared_memory)) name = reserved_shared_memory;
    if (!seen.insert(name).second) return;
    if (name == reserved_shared_memory) {
      shared.push_back({name, ptx::StateSpace::shared, reserved_shared_bytes, 16});
    }
    const auto function = module.functions.find(name);
    if (function != module.functions.end() && (functions.empty() || !function->second.is_kernel)) {
      functions.push_back(&function->second);
    }
    const auto variable = module.variables.find(name);
    if (variable != module.variables.end() && variable->second.space == ptx::StateSpace::shared) {
      shared.push_back(variable->second);
    }
  }

  const ptx::Module& module;
  std::set<std::string_view> seen;
  std::vector<const ptx::Function*> functions;
  std::vector<ptx::Variable> shared;
  bool calls_through_pointer = false;
  bool has_fragments = false;
  bool has_descriptors = false;
  bool has_bulk_copies = false;
  bool maps_addresses = false;
};

// Returns the address of each variable in the shared state space.
std::map<std::string_view, Address> lay_out_shared(const Module& module, Kernel& kernel,
                                                   const Reachable& reachable) {
  constexpr Address slot = Address{1} << addresses::shared_slot_bits;
  std::deque<Region>& regions = kernel.shared_variables;
  std::size_t end = 0;
  const auto place = [&](Region& region, std::size_t index, std::size_t alignment) {
    // Without slots, a gap shows an index that has left its array. It changes no alignment.
    if (kernel.has_descriptors && index <= most_gaps) end += gap_bytes;
    end += -end % alignment;
    // A card puts dynamic memory at the very start, if there is no other.
    const bool is_alone = index == 0 && kernel.static_shared_bytes == 0;
    region.declared_alignment = is_alone ? 0 : alignment;
    if (is_alone) end += -end % fragment_alignment;
    // An array that may be misaligned for a fragment always is, so that luck plays no part. Code
    // that rounds its own pointer up is still right.
    if (reachable.has_fragments && !is_alone && alignment < fragment_alignment)
      end += (fragment_alignment / 2 - end) % fragment_alignment;
    region.base = addresses::shared + (kernel.has_descriptors ? 0 : (index + 1) * slot + slot / 2);
    region.start = region.base + end;
    end += region.size;
    const Address windows = kernel.maps_addresses ? addresses::most_ranks + 1 : 1;
    if (!addresses::is_shared(addresses::shared + windows * kernel.shared_window() - 1))
      throw Unsupported{"this many shared variables"};
  };

  std::map<std::string_view, const Region*> homes;
  regions.push_back({Space::shared, "dynamic shared memory"});
  std::size_t dynamic_alignment = 16;
  for (const ptx::Variable& variable : reachable.shared) {
    if (homes.contains(variable.name)) continue;
    Region& region = variable.bytes == 0
                         ? regions.front()
                         : regions.emplace_back(Region{Space::shared, "", 0, variable.bytes});
    module.describe(region, variable.name);
    homes[variable.name] = &region;
    if (variable.bytes == 0) {
      dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
      region.shape.is_scalar = false;
      continue;
    }
    place(region, regions.size() - 1, variable.alignment);
    if (variable.name == reserved_shared_memory) {
      kernel.reserved_shared_position = region.position(region.start);
      kernel.reserved_shared_bytes = variable.bytes;
    } else {
      kernel.static_shared_bytes += variable.bytes;
    }
  }
  place(regions.front(), 0, dynamic_alignment);

  std::map<std::string_view, Address> offsets;
  for (const auto& [name, region] : homes) offsets[name] = region->start - addresses::shared;
  return offsets;
}

void lay_out_arguments(Memory& memory, Kernel& kernel, const ptx::Function& entry) {
  std::size_t end = 0;
  for (const ptx::Variable& parameter :
       std::span(entry.variables).subspan(entry.results, entry.parameters)) {
    end += -end % parameter.alignment;
    kernel.parameters.push_back(
        {static_cast<std::uint32_t>(end), static_cast<std::uint32_t>(parameter.bytes)});
    end += parameter.bytes;
  }
  kernel.arguments = memory.allocate(Space::parameter, end, "the kernel's arguments");
  if (kernel.arguments == nullptr)
    throw Unsupported{"allocating more memory, for a kernel's arguments"};
}

std::vector<std::size_t> element_sizes(const Module& module, const ptx::Function& entry) {
  std::vector<std::size_t> sizes;
  for (const ptx::SourceVariable& variable : module.debug_info().variables_of(entry.name)) {
    if (!variable.is_parameter) continue;
    const bool is_pointer = variable.type->kind == ptx::SourceType::Kind::pointer;
    sizes.push_back(is_pointer ? variable.type->element->bytes : 0);
  }
  // Those of inlined functions come after the kernel's own.
  sizes.resize(sizes.size() < entry.parameters ? 0 : entry.parameters);
  return sizes;
}

}  // namespace

std::unique_ptr<Kernel> decode_kernel(Module& module, const ptx::Function& entry) {
  auto kernel = std::make_unique<Kernel>();
  kernel->name = ptx::plain_name(entry.name);
  if (entry.max_block_size != 0) {
    kernel->max_block_size = std::min(kernel->max_block_size, entry.max_block_size);
  }
  lay_out_arguments(module.context().memory, *kernel, entry);
  kernel->is_data_dependent = is_data_dependent(entry);
  kernel->constants = compared_constants(entry);
  kernel->element_sizes = element_sizes(module, entry);
  const Reachable reachable(module.syntax(), entry);
  if (const auto sides = entry.cluster) kernel->cluster = {(*sides)[0], (*sides)[1], (*sides)[2]};
  if (const auto sides = entry.block) kernel->block = {(*sides)[0], (*sides)[1], (*sides)[2]};
  kernel->grid_counts_clusters = entry.grid_counts_clusters;
  kernel->needs_cluster = entry.needs_cluster;
  kernel->max_cluster_size = entry.max_cluster_size;
  kernel->has_descriptors = reachable.has_descriptors;
  kernel->uses_async_proxy = reachable.has_descriptors || reachable.has_bulk_copies;
  kernel->maps_addresses = reachable.maps_addresses || reachable.has_bulk_copies;
  const auto shared = lay_out_shared(module, *kernel, reachable);
  const auto code_of = [&](const ptx::Function& function) -> DecodedFunction& {
    return kernel->functions[module.address_of(function.name).value_or(0)];
  };
  for (const ptx::Function* function : reachable.functions)
    code_of(*function).symbol = function->name;
  for (const ptx::Function* function : reachable.functions) {
    decode_function(Symbols(module, *kernel, shared, *function, code_of(*function)),
                    code_of(*function));
  }
  kernel->entry.code = &code_of(entry);
  return kernel;
}

}  // namespace sim
