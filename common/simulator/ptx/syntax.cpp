#include "common/simulator/ptx/syntax.hpp"

#include <array>
#include <boost/core/demangle.hpp>
#include <charconv>

namespace sim::ptx {
namespace {

struct TypeRow {
  std::string_view name;
  int bits;
};

// In the order of Type.
constexpr auto types = std::to_array<TypeRow>(
    {{"pred", 1},    {"b1", 1},      {"b8", 8},      {"b16", 16}, {"b32", 32},   {"b64", 64},
     {"b128", 128},  {"u4", 4},      {"u8", 8},      {"u16", 16}, {"u32", 32},   {"u64", 64},
     {"s4", 4},      {"s8", 8},      {"s16", 16},    {"s32", 32}, {"s64", 64},   {"e4m3", 8},
     {"e5m2", 8},    {"e4m3x2", 16}, {"e5m2x2", 16}, {"f16", 16}, {"f16x2", 32}, {"bf16", 16},
     {"bf16x2", 32}, {"tf32", 32},   {"f32", 32},    {"f64", 64}});

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

int bits_of(Type type) { return types[static_cast<std::size_t>(type)].bits; }

// The demangler refuses a symbol of over 1,024 letters, and CUTLASS's kernels have those. Such a
// symbol starts with its namespaces and its name, each after its length.
static std::string name_in_long_symbol(std::string_view symbol) {
  std::string_view rest = symbol.substr(symbol.starts_with("_ZN") ? 3 : 2);
  std::string_view name = symbol;
  for (std::size_t length = 0;; rest.remove_prefix(name.size())) {
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), length);
    if (error != std::errc()) return std::string(name);
    rest.remove_prefix(end - rest.data());
    name = rest.substr(0, length);
  }
}

std::string plain_name(std::string_view symbol) {
  const std::string whole = boost::core::demangle(std::string(symbol).c_str());
  if (whole.starts_with("_Z")) return name_in_long_symbol(symbol);
  std::string name;
  int depth = 0;
  for (const char letter : whole) {
    if (letter == '(' || letter == '<') ++depth;
    if (depth == 0) name += letter;
    if (letter == ')' || letter == '>') --depth;
  }
  if (name.ends_with(" const")) name.resize(name.rfind(' '));
  return name.substr(name.find_last_of(": ") + 1);
}

}  // namespace sim::ptx
