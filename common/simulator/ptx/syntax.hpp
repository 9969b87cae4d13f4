// A PTX module as it is written, with every name within a function resolved.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sim::ptx {

// Text that is not PTX, or an instruction that the engine lacks.
struct Error : std::runtime_error {
  Error(int line, const std::string& what)
      : std::runtime_error(what + " (line " + std::to_string(line) + " of the PTX)") {}
};

// clang-format off
enum class Type : std::uint8_t {
  pred, b1, b8, b16, b32, b64, b128, u4, u8, u16, u32, u64, s4, s8, s16, s32, s64,
  e4m3, e5m2, e4m3x2, e5m2x2, f16, f16x2, bf16, bf16x2, tf32, f32, f64
};
// clang-format on

// The name has no dot.
std::optional<Type> type_named(std::string_view name);
int bits_of(Type type);
inline bool is_signed(Type type) { return type >= Type::s4 && type <= Type::s64; }
inline bool is_floating(Type type) { return type >= Type::e4m3; }

enum class StateSpace { global, constant, shared, local, parameter };

// A place in a variable or a section that holds the address of a symbol.
struct Relocation {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::string_view symbol;
  std::int64_t addend = 0;
  int shift = 0;  // a packed initialiser takes the address a byte at a time
};

struct Data {
  std::vector<std::uint8_t> bytes;
  std::vector<Relocation> relocations;
};

struct Variable {
  std::string_view name;
  StateSpace space = StateSpace::global;
  std::size_t bytes = 0;  // 0 for dynamic shared memory
  std::size_t alignment = 1;
  bool is_managed = false;
  bool is_extern = false;
  Data initial = {};
};

struct Operand {
  enum class Kind {
    reg,       // `index` is into Function::registers
    variable,  // `index` is into Function::variables
    label,     // `index` is into Function::statements
    symbol,    // something of the module's, or a special register
    integer,
    f32,
    f64,
    address,  // [parts[0] + value], or a texture and its coordinates
    list,     // {a, b} or (a, b)
    pair,     // a|b
    sink,     // _
  };
  Kind kind = Kind::sink;
  bool negated = false;
  std::uint32_t index = 0;
  std::uint64_t value = 0;  // a literal's bits, or an offset
  std::string_view name = {};
  std::vector<Operand> parts = {};
};

struct Location {
  int file = 0;
  int line = 0;
  int column = 0;
  int inlined_at = -1;  // another of the function's locations

  auto operator<=>(const Location&) const = default;
};

struct Statement {
  std::string_view opcode;  // with its modifiers, such as "ld.global.f32"
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int location = -1;
  int line = 0;  // of the PTX
  std::string_view text = {};

  std::string_view name() const { return opcode.substr(0, opcode.find('.')); }
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::size_t results = 0;  // `variables` holds the results, the parameters, and then the rest
  std::size_t parameters = 0;
  std::vector<Variable> variables;
  std::vector<Type> registers;
  std::vector<Statement> statements;
  std::vector<Location> locations;                 // one for each .loc
  std::uint64_t max_block_size = 0;                // from __launch_bounds__, or 0
  std::optional<std::array<unsigned, 3>> cluster;  // from __cluster_dims__
  std::optional<std::array<unsigned, 3>> block;    // from __block_size__
  bool grid_counts_clusters = false;
  bool needs_cluster = false;
  unsigned max_cluster_size = 0;
  std::set<std::size_t> not_to_unroll;  // the first statements of such loops
  // For debugging information, which speaks of these by name.
  std::map<std::string_view, std::uint32_t> labels;
  std::map<std::string_view, std::uint32_t> first_registers;  // of each family, such as %r<9>
};

struct Module {
  std::unique_ptr<const std::string> text;  // what the views are of
  int architecture = 0;                     // such as 80
  bool is_debug = false;                    // compiled with -G
  std::map<std::string_view, Variable> variables;
  std::map<std::string_view, Function> functions;  // those with a body
  std::map<int, std::string> files;
  std::map<std::string_view, Data> sections;

  // A linked module has no text or sections of its own.
  std::vector<Module> parts;
  std::list<std::string> new_names;
};

// Throws Error.
Module read(std::string text);
// Reads the files of a program that was compiled with -rdc=true, or just one, as one module.
Module link(const std::vector<std::string_view>& texts);

// The compiler numbers its own constants, such as the strings, afresh each time that it runs.
inline bool is_numbered_afresh(std::string_view symbol) {
  return symbol.find('$') != std::string_view::npos || symbol.starts_with("__unnamed");
}

// Calls `visit` with each operand of the statement, the guard and those within others included.
template <typename Visit>
void for_each_operand(const Operand& operand, Visit&& visit) {
  visit(operand);
  for (const Operand& part : operand.parts) for_each_operand(part, visit);
}

template <typename Visit>
void for_each_operand(const Statement& statement, Visit&& visit) {
  if (statement.guard) visit(*statement.guard);
  for (const Operand& operand : statement.operands) for_each_operand(operand, visit);
}

// "add" for the symbol of `void workbook::add<float>(float*)`.
std::string plain_name(std::string_view symbol);

}  // namespace sim::ptx
