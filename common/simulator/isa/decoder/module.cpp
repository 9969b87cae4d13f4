#include "common/simulator/isa/decoder/module.hpp"

#include <cstring>

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/isa/decoder/symbols.hpp"

namespace sim {

Module::Module(Context& context, const std::vector<std::string_view>& texts,
               const std::vector<std::string_view>& debug_texts)
    : context_(context),
      syntax_(std::make_shared<ptx::Module>(ptx::link(texts))),
      debug_syntax_(syntax_->is_debug ? syntax_
                                      : std::make_shared<ptx::Module>(ptx::link(debug_texts))),
      debug_info_(std::make_shared<ptx::DebugInfo>(*debug_syntax_)) {
  lay_out();
}

Module::Module(const Module* optimised)
    : context_(optimised->context_),
      syntax_(optimised->debug_syntax_),
      debug_syntax_(syntax_),
      debug_info_(optimised->debug_info_),
      functions_(optimised->functions_),
      variables_(optimised->variables_) {
  std::erase_if(variables_, [](const auto& entry) { return ptx::is_numbered_afresh(entry.first); });
  lay_out();
}

std::unique_ptr<Module> Module::unoptimised() const {
  return std::unique_ptr<Module>(new Module(this));
}

void Module::lay_out() {
  for (const auto& [name, function] : syntax_->functions) {
    functions_.emplace(name, addresses::functions + 16 * functions_.size());
  }
  std::vector<const ptx::Variable*> added;
  for (const auto& [name, variable] : syntax_->variables) {
    if (variable.space == ptx::StateSpace::shared || variables_.contains(name)) continue;
    added.push_back(&variable);
    const Space space = variable.is_managed                           ? Space::managed
                        : variable.space == ptx::StateSpace::constant ? Space::constant
                                                                      : Space::device;
    Region* region = context_.memory.allocate(space, variable.bytes, "");
    if (region == nullptr)
      throw Unsupported{"allocating more memory, for " + ptx::plain_name(name)};
    region->starts_initialised = region->is_variable = true;
    describe(*region, name);
    variables_[name] = region;
  }
  for (const ptx::Variable* variable : added)
    initialise(*variables_[variable->name], variable->initial);
}

void Module::initialise(Region& region, const ptx::Data& data) const {
  std::memset(region.bytes, 0, region.size);
  std::ranges::copy(std::as_bytes(std::span(data.bytes)), region.bytes);
  for (const ptx::Relocation& place : data.relocations) {
    const Address value = (address_of(place.symbol).value_or(0) + place.addend) >> place.shift;
    std::memcpy(region.bytes + place.offset, &value, std::min(place.bytes, sizeof value));
  }
}

Kernel* Module::kernel(std::string_view symbol) {
  const auto function = syntax_->functions.find(symbol);
  if (function == syntax_->functions.end() || !function->second.is_kernel) return nullptr;
  std::unique_ptr<Kernel>& kernel = kernels_[function->first];
  if (!kernel) kernel = decode_kernel(*this, function->second);
  return kernel.get();
}

Region* Module::variable(std::string_view symbol) const {
  const auto found = variables_.find(symbol);
  return found == variables_.end() ? nullptr : found->second;
}

std::optional<Address> Module::address_of(std::string_view symbol) const {
  if (const Region* region = variable(symbol)) return region->start;
  const auto function = functions_.find(symbol);
  return function == functions_.end() ? std::nullopt : std::optional(function->second);
}

void Module::describe(Region& region, std::string_view symbol) const {
  region.name = ptx::plain_name(symbol);
  if (const ptx::SourceVariable* source = debug_info_->variable_at(symbol)) {
    region.name = source->name.starts_with("_Z") ? ptx::plain_name(source->name) : source->name;
    region.shape = shape_of(*source->type);
  }
}

ArrayShape shape_of(const ptx::SourceType& type) {
  ArrayShape shape{.is_scalar = type.kind != ptx::SourceType::Kind::array};
  const ptx::SourceType* element = &type;
  for (; element->kind == ptx::SourceType::Kind::array; element = element->element) {
    shape.extents.insert(shape.extents.end(), element->extents.begin(), element->extents.end());
  }
  shape.element_size = element->bytes;
  return shape;
}

}  // namespace sim
