#include "common/simulator/isa/decoder/decoder.hpp"

#include <algorithm>
#include <ranges>

#include "common/simulator/isa/instructions/compute.hpp"
#include "common/simulator/isa/instructions/special_registers.hpp"

namespace sim {
namespace {

using Kind = ptx::Operand::Kind;

std::uint64_t bits_of_literal(const ptx::Operand& literal, Bank bank, bool is_floating) {
  if (!is_floating || literal.kind == (bank == Bank::wide ? Kind::f64 : Kind::f32))
    return literal.value;
  const double value = literal.kind == Kind::f64 ? std::bit_cast<double>(literal.value)
                       : literal.kind == Kind::f32
                           ? std::bit_cast<float>(static_cast<u32>(literal.value))
                           : static_cast<double>(static_cast<s64>(literal.value));
  return bank == Bank::wide ? std::bit_cast<u64>(value)
                            : std::bit_cast<u32>(static_cast<float>(value));
}

}  // namespace

Decoder::Decoder(const Symbols& in_symbols, Rows& rows, Emitter& emitter,
                 const ptx::Statement& statement, LoadHints in_hints)
    : symbols(in_symbols), hints(in_hints), rows_(rows), emitter_(emitter), statement_(statement) {
  for (const auto word : statement.opcode | std::views::split('.') | std::views::drop(1)) {
    modifiers_.emplace_back(word.begin(), word.end());
  }
}

bool Decoder::accept(std::string_view modifier) { return !accept_any({modifier}).empty(); }

std::string_view Decoder::accept_any(Words modifiers) {
  const auto found = std::ranges::find_first_of(modifiers_, modifiers);
  if (found == modifiers_.end()) return {};
  const std::string_view modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

std::string_view Decoder::expect_any(Words modifiers) {
  const std::string_view modifier = accept_any(modifiers);
  if (modifier.empty()) refuse();
  return modifier;
}

std::string_view Decoder::accept_starting(std::string_view prefix) {
  for (const std::string_view modifier : modifiers_) {
    if (modifier.starts_with(prefix)) return accept_any({modifier});
  }
  return {};
}

std::optional<ptx::Type> Decoder::next_type() const {
  for (const std::string_view modifier : modifiers_) {
    if (const auto named = ptx::type_named(modifier)) return named;
  }
  return std::nullopt;
}

ptx::Type Decoder::type() {
  const std::optional<ptx::Type> next = next_type();
  if (!next) refuse();
  modifiers_.erase(std::ranges::find(modifiers_, next, ptx::type_named));
  return *next;
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) refuse();
  return statement_.operands[index];
}

std::span<const ptx::Operand> Decoder::parts(std::size_t index) const {
  const ptx::Operand& whole = operand(index);
  if (whole.kind != Kind::list && whole.kind != Kind::pair) return {&whole, 1};
  if (whole.parts.empty() && name() != "call") refuse();
  return whole.parts;
}

std::uint64_t Decoder::literal(std::size_t index) const {
  if (operand(index).kind != Kind::integer) refuse();
  return operand(index).value;
}

int Decoder::bits_in(const ptx::Operand& reg) const {
  return reg.kind == Kind::reg ? ptx::bits_of(symbols.function.registers[reg.index]) : 0;
}

void Decoder::refuse() const {
  throw ptx::Error(statement_.line, "the instruction " + std::string(statement_.opcode));
}

void Decoder::finish() {
  if (!modifiers_.empty()) refuse();
  for (const auto& step : afterwards_) step();
}

Row Decoder::source_row(const ptx::Operand& from, Bank bank, bool is_floating) {
  if (from.kind == Kind::integer || from.kind == Kind::f32 || from.kind == Kind::f64) {
    return rows_.constant(bank, bits_of_literal(from, bank, is_floating));
  }
  if (const auto location = symbols.find(from)) return address_row(*location, from.value, bank);
  if (from.kind != Kind::reg && from.kind != Kind::symbol) refuse();
  if (bits_in(from) > 64) refuse();

  Row row = from.kind == Kind::reg ? rows_.of(from.index) : temporary<u64>();
  if (from.kind == Kind::symbol) {
    if (bank != Bank::wide) row = temporary<u32>();
    read_special_register(*this, from.name, row);
  }
  if ((row.bank == Bank::predicates) != (bank == Bank::predicates)) refuse();
  if (from.negated && bank == Bank::predicates)
    return value(*this, [](bool a) { return !a; }, Register<bool>{row});
  if (row.bank == bank) return row;
  if (bank == Bank::wide) return value(*this, [](u32 a) { return u64{a}; }, Register<u32>{row});
  return value(*this, [](u64 a) { return static_cast<u32>(a); }, Register<u64>{row});
}

Row Decoder::address_row(const SymbolAddress& location, std::uint64_t offset, Bank bank) {
  if (!location.in_frame) return rows_.constant(bank, location.address + offset);
  if (bank != Bank::wide) refuse();
  const Register<u64> row = temporary<u64>();
  emit([row, address = location.address + offset](Warp& warp, Lanes lanes) {
    const Address here = address + addresses::in_frame(warp.present_call().frame);
    warp.registers.set(row, lanes, [here](int) { return here; });
  });
  return row;
}

Row Decoder::target_row(const ptx::Operand& to, Bank bank, bool is_signed) {
  if (to.kind == Kind::sink) return rows_.temporary(bank);
  if (to.kind != Kind::reg || bits_in(to) > 64) refuse();
  const Row row = rows_.of(to.index);
  if (row.bank == bank) return row;
  if (row.bank != Bank::wide || bank != Bank::narrow) refuse();
  const Row narrow = rows_.temporary(bank);
  afterwards_.emplace_back([=, this] {
    if (is_signed)
      return compute(*this, Register<s64>{row}, [](s32 a) { return a; }, Register<s32>{narrow});
    compute(*this, Register<u64>{row}, [](u32 a) { return a; }, Register<u32>{narrow});
  });
  return narrow;
}

}  // namespace sim
