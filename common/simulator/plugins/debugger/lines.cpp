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

}  // namespace

bool LineStops::keeps_registers(const Module& module) const {
  return module.syntax().is_debug && simulator_mirrors != nullptr;
}

void LineStops::before_statement(const Decoding& decoding, Decoder& decoder,
                                 std::size_t statement) {
  const Symbols& symbols = decoding.symbols;
  if (!keeps_registers(symbols.module)) return;
  const bool starts_block =
      decoding.flow.blocks[decoding.flow.block_of[statement]].first == statement;
  const ptx::Function& function = symbols.function;
  const int location = function.statements[statement].location;
  const Mirror* mirror = mirror_of(function.name);
  if (mirror == nullptr ||
      (!starts_block && location == function.statements[statement - 1].location))
    return;
  // The first statements have no place yet.
  const int shown = statement == 0 ? 0 : location;
  if (shown < 0 || mirror->shown[shown] != '1') return;

  LineStop stop{mirror, shown, function.locations[shown].line, statement == 0, {}};
  for (const ptx::SourceVariable& source :
       symbols.module.debug_info().variables_of(function.name)) {
    ShownVariable& variable = stop.variables.emplace_back(source.type);
    variable.is_in_place = is_shown_in_place(symbols.module.syntax(), function, source);
    for (const ptx::Home& home : source.homes) {
      if (!variable.is_in_place && !covers(function, home, statement)) continue;
      variable.row = row_named(function, decoding.rows, home.reg);
      if (!home.symbol.empty()) variable.location = location_of(symbols, home);
    }
  }
  decoder.emit(std::move(stop));
}

}  // namespace sim
