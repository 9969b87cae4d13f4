#include "common/simulator/decoder/module.hpp"

#include <cstring>

#include "common/simulator/decoder/symbols.hpp"
#include "common/simulator/hazard.hpp"

namespace sim {

Module::Module(Context& context, std::string text, std::string debug_text)
    : context_(context),
      syntax_(ptx::read(std::move(text))),
      debug_syntax_(ptx::read(std::move(debug_text))),
      debug_info_(syntax_.is_debug ? syntax_ : debug_syntax_) {
  for (const auto& [name, function] : syntax_.functions) {
    functions_.emplace(name, addresses::functions + 16 * functions_.size());
  }
  for (const auto& [name, variable] : syntax_.variables) {
    if (variable.space == ptx::StateSpace::shared) continue;
    const Space space = variable.is_managed                           ? Space::managed
                        : variable.space == ptx::StateSpace::constant ? Space::constant
                                                                      : Space::device;
    Region* region = context.memory.allocate(space, variable.bytes, "");
    if (region == nullptr) throw Unsupported{"the memory for " + ptx::plain_name(name)};
    region->starts_initialised = true;
    describe(*region, name);
    variables_[name] = region;
  }
  for (const auto& [name, region] : variables_)
    initialise(*region, syntax_.variables.at(name).initial);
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
  const auto function = syntax_.functions.find(symbol);
  if (function == syntax_.functions.end() || !function->second.is_kernel) return nullptr;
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
  if (const ptx::SourceVariable* source = debug_info_.variable_at(symbol)) {
    region.name = source->name.starts_with("_Z") ? ptx::plain_name(source->name) : source->name;
    region.shape = shape_of(*source->type);
  }
}

Shape shape_of(const ptx::SourceType& type) {
  Shape shape{.is_scalar = type.kind != ptx::SourceType::Kind::array};
  const ptx::SourceType* element = &type;
  for (; element->kind == ptx::SourceType::Kind::array; element = element->element) {
    shape.extents.insert(shape.extents.end(), element->extents.begin(), element->extents.end());
  }
  shape.element_size = element->bytes;
  return shape;
}

}  // namespace sim
