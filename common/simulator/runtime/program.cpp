#include "common/simulator/runtime/program.hpp"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "common/simulator/runtime/refusal.hpp"

namespace sim {
namespace {

// As much of nvcc's containers as it takes to find the PTX.
struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* container;
};

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct EntryHeader {
  static constexpr std::uint16_t ptx = 1;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
};

template <typename T>
T read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

std::string embedded_ptx(const void* fat_binary) {
  const char* at = read<Wrapper>(fat_binary).container;
  const auto container = read<ContainerHeader>(at);
  at += container.header_bytes;
  for (const char* end = at + container.bytes; at < end;) {
    const auto entry = read<EntryHeader>(at);
    at += entry.header_bytes;
    if (entry.kind == EntryHeader::ptx && entry.compressed_bytes == 0)
      return {at, strnlen(at, entry.bytes)};
    at += entry.bytes;
  }
  throw Unsupported{"a way to run an object that has no plain PTX (compile it with --no-compress)"};
}

// The first of the variable's files that mentions the symbol, or nothing.
std::string listed_ptx(const char* variable, const std::string& symbol) {
  const char* list = std::getenv(variable);
  std::istringstream paths(list == nullptr ? "" : list);
  for (std::string path; std::getline(paths, path);) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    if (text.view().find(symbol) != std::string::npos) return std::move(text).str();
  }
  return "";
}

}  // namespace

void Program::add_function(Object& object, const void* on_host, const char* symbol) {
  if (object.first_symbol.empty()) object.first_symbol = symbol;
  functions_.insert({on_host, {&object, symbol}});
}

void Program::add_variable(Object& object, const void* on_host, std::size_t bytes,
                           const char* symbol) {
  if (object.first_symbol.empty()) object.first_symbol = symbol;
  variables_.insert({address_of(on_host), {&object, symbol, bytes}});
}

Module& Program::load(Object& object) {
  if (!object.module) {
    std::string text = listed_ptx("WORKBOOK_RUN_PTX", object.first_symbol);
    if (text.empty()) text = embedded_ptx(object.fat_binary);
    object.module = std::make_unique<Module>(context_, std::move(text),
                                             listed_ptx("WORKBOOK_DEBUG_PTX", object.first_symbol));
  }
  return *object.module;
}

Program::Function& Program::function(const void* on_host) {
  const auto found = functions_.find(on_host);
  if (found == functions_.end())
    throw Refusal{cudaErrorInvalidDeviceFunction, "the function is not a kernel"};
  return found->second;
}

Kernel& Program::kernel(const void* on_host) {
  const Function& registered = function(on_host);
  Kernel* kernel = load(*registered.object).kernel(registered.symbol);
  if (kernel != nullptr) return *kernel;
  throw Refusal{cudaErrorInvalidDeviceFunction, "the kernel was not compiled for this card"};
}

Region& Program::variable(const void* on_host) {
  const auto found = variables_.find(address_of(on_host));
  Region* region = found == variables_.end()
                       ? nullptr
                       : load(*found->second.object).variable(found->second.symbol);
  if (region != nullptr) return *region;
  throw Refusal{cudaErrorInvalidSymbol,
                "it needs a __device__ variable itself, with no & before it"};
}

const Region* Program::variable_copied_at(Address address) {
  auto next = variables_.upper_bound(address);
  if (next == variables_.begin()) return nullptr;
  const auto& [start, variable] = *--next;
  const Region* region =
      address - start < variable.bytes ? load(*variable.object).variable(variable.symbol) : nullptr;
  return region == nullptr || region->space == Space::managed ? nullptr : region;
}

}  // namespace sim
