#include "common/simulator/plugins/debugger/lines.hpp"

#include <algorithm>

#include "common/simulator/plugins/debugger/follower.hpp"

namespace sim {
namespace {

const Mirror* mirror_of(std::string_view symbol) {
  for (const Mirror* mirror = simulator_mirrors; mirror->symbol != nullptr; ++mirror) {
    if (mirror->symbol == symbol) return mirror;
  }
  return nullptr;
}

bool covers(const ptx::Function& function, const ptx::Home& home, std::size_t statement) {
  const auto from = function.labels.find(home.from);
  const auto to = function.labels.find(home.to);
  return (from == function.labels.end() || from->second <= statement) &&
         (to == function.labels.end() || statement <= to->second);
}

std::optional<Row> row_named(const ptx::Function& function, Rows& rows, const std::string& name) {
  const std::size_t digits = name.find_first_of("0123456789");
  const auto family = function.first_registers.find(std::string_view(name).substr(0, digits));
  if (digits == std::string::npos || family == function.first_registers.end()) return std::nullopt;
  const std::size_t index = family->second + std::stoul(name.substr(digits));
  return index < function.registers.size() ? std::optional(rows.of(index)) : std::nullopt;
}

std::optional<SymbolAddress> location_of(const Symbols& symbols, const ptx::Home& home) {
  const std::vector<ptx::Variable>& variables = symbols.function.variables;
  const auto own = std::ranges::find(variables, home.symbol, &ptx::Variable::name);
  std::optional<SymbolAddress> location = symbols.find(
      {.kind = own == variables.end() ? ptx::Operand::Kind::symbol : ptx::Operand::Kind::variable,
       .index = static_cast<std::uint32_t>(own - variables.begin()),
       .name = home.symbol});
  if (location) location->address += home.offset;
  return location;
}

// Where the function has fetched its arguments. The code that does so has no column, and the first
// block is the only one that is sure to run once.
std::size_t end_of_prologue(const ptx::Function& function, const Flow& flow) {
  const auto is_in_prologue = [&](std::size_t statement) {
    const int location = function.statements[statement].location;
    return location < 0 || function.locations[location].column == 0;
  };
  std::size_t statement = 0;
  while (statement + 1 < flow.blocks[flow.block_of[0]].end && is_in_prologue(statement))
    ++statement;
  return statement;
}

std::vector<ShownVariable> variables_at(const Decoding& decoding, std::size_t statement) {
  const Symbols& symbols = decoding.symbols;
  const ptx::Function& function = symbols.function;
  std::vector<ShownVariable> variables;
  for (const ptx::SourceVariable& source :
       symbols.module.debug_info().variables_of(function.name)) {
    ShownVariable& variable = variables.emplace_back(source.type);
    variable.is_in_place = is_shown_in_place(symbols.module.syntax(), function, source);
    for (const ptx::Home& home : source.homes) {
      if (!variable.is_in_place && !covers(function, home, statement)) continue;
      variable.row = row_named(function, decoding.rows, home.reg);
      if (!home.symbol.empty()) variable.location = location_of(symbols, home);
    }
  }
  return variables;
}

}  // namespace

bool LineStops::keeps_registers(const Module& module) const {
  return module.syntax().is_debug && simulator_mirrors != nullptr;
}

void LineStops::before_statement(const Decoding& decoding, Decoder& decoder,
                                 std::size_t statement) {
  const Symbols& symbols = decoding.symbols;
  if (!keeps_registers(symbols.module)) return;
  const ptx::Function& function = symbols.function;
  const Mirror* mirror = mirror_of(function.name);
  if (mirror == nullptr) return;
  const auto stop_at = [&](int location, bool starts_function) {
    if (location < 0 || mirror->shown[location] != '1') return;
    decoder.emit(LineStop{mirror, location, function.locations[location].line, starts_function,
                          variables_at(decoding, statement)});
  };
  const std::size_t start = end_of_prologue(function, decoding.flow);
  if (statement < start) return;
  if (statement == start) stop_at(0, true);
  const int location = function.statements[statement].location;
  if (statement == start ||
      statement == decoding.flow.blocks[decoding.flow.block_of[statement]].first ||
      location != function.statements[statement - 1].location)
    stop_at(location, false);
}

}  // namespace sim
