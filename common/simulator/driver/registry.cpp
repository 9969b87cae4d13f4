#include "common/simulator/driver/registry.hpp"

#include <fstream>
#include <sstream>

#include "common/simulator/driver/device.hpp"
#include "common/simulator/driver/fat_binary.hpp"

namespace sim {
namespace {

constexpr int newest_architecture = 90;

// The first of the files that mentions the symbol, or nothing.
std::string listed_ptx(const std::vector<std::string>& paths, const std::string& symbol) {
  for (const std::string& path : paths) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    if (text.view().find(symbol) != std::string::npos) return std::move(text).str();
  }
  return "";
}

}  // namespace

void Registry::add(const NewSymbol& symbol) {
  auto* object = static_cast<Object*>(symbol.module);
  if (object->first_symbol.empty()) object->first_symbol = symbol.name;
  if (!symbol.variable_bytes)
    return void(functions_.insert({symbol.on_host, {object, symbol.name}}));
  variables_.insert({address_of(symbol.on_host), {object, symbol.name, *symbol.variable_bytes}});
}

Module& Registry::load(Object& object) {
  if (!object.module) {
    auto [texts, debug_texts] = embedded_ptx(object.fat_binary);
    const std::string listed = listed_ptx(config_.debug_ptx, object.first_symbol);
    if (!listed.empty()) debug_texts = {listed};
    const std::string other = listed_ptx(config_.run_ptx, object.first_symbol);
    if (!other.empty()) texts = {other};
    if (config_.runs_unoptimised && !debug_texts.empty()) texts = debug_texts;
    if (texts.empty())
      throw Unsupported{
          "code that was not built by the nvcc of workbook exec. Build it again under exec, and "
          "call nvcc by that name, with no path"};
    if (const int needed = architecture_of(object.fat_binary); needed > newest_architecture)
      throw Unsupported{"code for sm_" + std::to_string(needed)};
    object.module = std::make_unique<Module>(context_, texts, debug_texts);
    for (const auto& [name, declaration] : object.module->syntax().variables) {
      Region* region = object.module->variable(name);
      if (region == nullptr) continue;
      const std::string_view bytes(reinterpret_cast<const char*>(region->bytes), region->size);
      first_values_[region].assign(region->bytes,
                                   region->bytes + (bytes.find_last_not_of('\0') + 1));
    }
  }
  return *object.module;
}

void Registry::reset() {
  for (const auto& [region, value] : first_values_)
    std::fill(std::ranges::copy(value, region->bytes).out, region->bytes + region->size,
              std::byte{});
  for (auto& [on_host, registered] : functions_) {
    registered.most_dynamic_shared_bytes.reset();
    registered.allows_large_clusters = false;
    registered.cluster = {};
  }
}

Registry::Function& Registry::function(const void* on_host) {
  const auto found = functions_.find(on_host);
  if (found == functions_.end()) {
    throw ApiError{on_host == nullptr ? cudaErrorInvalidDeviceFunction : not_a_kernel,
                   "the function is not a kernel"};
  }
  return found->second;
}

Kernel& Registry::kernel(const void* on_host) {
  const Function& registered = function(on_host);
  Kernel* kernel = load(*registered.object).kernel(registered.symbol);
  if (kernel == nullptr)
    throw ApiError{cudaErrorInvalidDeviceFunction, "the kernel was not compiled for this card"};
  if (kernel->on_card.registers == 0) {
    kernel->on_card = machine_code_of(registered.object->fat_binary, registered.symbol);
    // Code without optimisation makes calls that the machine code does not.
    if (registered.object->module->syntax().is_debug) kernel->on_card.frame_bytes = {};
  }
  return *kernel;
}

std::vector<const Kernel*> Registry::all_kernels() {
  std::vector<const Kernel*> kernels;
  for (const auto& [on_host, registered] : functions_) {
    if (const Kernel* kernel = load(*registered.object).kernel(registered.symbol))
      kernels.push_back(kernel);
  }
  return kernels;
}

Region& Registry::variable(const void* on_host) {
  const auto found = variables_.find(address_of(on_host));
  Region* region = found == variables_.end()
                       ? nullptr
                       : load(*found->second.object).variable(found->second.symbol);
  if (region != nullptr) return *region;
  throw ApiError{cudaErrorInvalidSymbol,
                 "it needs a __device__ variable itself, with no & before it"};
}

const Region* Registry::variable_copied_at(Address address) {
  auto next = variables_.upper_bound(address);
  if (next == variables_.begin()) return nullptr;
  const auto& [start, variable] = *--next;
  const Region* region =
      address - start < variable.bytes ? load(*variable.object).variable(variable.symbol) : nullptr;
  return region == nullptr || region->space == Space::managed ? nullptr : region;
}

AddressRange Driver::variable(const void* symbol) {
  const Region& region = device_.registry.variable(symbol);
  return {region.start, region.start + region.size};
}

}  // namespace sim
