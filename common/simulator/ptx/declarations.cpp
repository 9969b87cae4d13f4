#include "common/simulator/ptx/declarations.hpp"

#include <algorithm>
#include <bit>

namespace sim::ptx {
namespace {

constexpr std::size_t largest_variable = std::size_t{1} << 32;

// symbol, symbol+4 or generic(symbol)+4
Relocation read_address(Lexer& lexer) {
  const bool wrapped = lexer.accept("generic");
  if (wrapped) lexer.expect("(");
  Relocation address{.symbol = lexer.take_word()};
  if (wrapped) lexer.expect(")");
  if (lexer.accept("+")) address.addend = static_cast<std::int64_t>(lexer.take_integer());
  return address;
}

void read_value(Lexer& lexer, std::size_t bytes, Data& data) {
  std::uint64_t value = 0;
  std::optional<Relocation> address;
  if (lexer.at_number()) {
    value = lexer.take_literal().value;
    if (lexer.accept("(")) {  // the number was a mask, as in 0xFF00(symbol)
      address = read_address(lexer);
      address->shift = std::countr_zero(value) % 64;
      lexer.expect(")");
    }
  } else {
    address = read_address(lexer);
  }
  if (address) {
    address->offset = data.bytes.size();
    address->bytes = bytes;
    value = address->addend;
    data.relocations.push_back(*address);
  }
  for (std::size_t i = 0; i < bytes; ++i, value >>= 8) data.bytes.push_back(value & 0xff);
}

// The braces of an array of arrays say nothing that the order of the values does not.
void read_initialiser(Lexer& lexer, std::size_t element_bytes, Data& data) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    read_value(lexer, element_bytes, data);
    while (depth > 0 && lexer.accept("}")) --depth;
    if (depth > 0) lexer.expect(",");
  } while (depth > 0);
}

std::size_t bytes_of(Type type) { return (bits_of(type) + 7) / 8; }

}  // namespace

std::optional<StateSpace> state_space_named(std::string_view directive) {
  if (directive == ".global") return StateSpace::global;
  if (directive == ".const") return StateSpace::constant;
  if (directive == ".shared") return StateSpace::shared;
  if (directive == ".local") return StateSpace::local;
  if (directive == ".param") return StateSpace::parameter;
  return std::nullopt;
}

Variable read_variable(Lexer& lexer, StateSpace space) {
  Variable variable{.name = {}, .space = space};
  std::size_t element_bytes = 0;
  std::size_t count = 1;
  bool is_pointer = false;  // after .ptr, an alignment is that of what it points to
  while (lexer.peek().starts_with('.')) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align") {
      const std::size_t alignment = std::bit_ceil(lexer.take_integer(1 << 20));
      if (!is_pointer) variable.alignment = alignment;
    } else if (word == "attribute") {
      lexer.expect("(");
      variable.is_managed = lexer.peek() == ".managed";
      lexer.skip_past(")");
    } else if (word == "v2" || word == "v4") {
      count = word[1] - '0';
    } else if (const std::optional<Type> type = type_named(word)) {
      element_bytes = bytes_of(*type);
    }
    is_pointer = is_pointer || word == "ptr";
  }
  if (element_bytes == 0) lexer.fail("a type");
  variable.name = lexer.take_word();
  variable.bytes = element_bytes * count;
  variable.alignment = std::max(variable.alignment, variable.bytes);
  while (lexer.accept("[")) {
    const std::size_t most = largest_variable / std::max<std::size_t>(variable.bytes, 1);
    variable.bytes *= lexer.peek() == "]" ? 0 : lexer.take_integer(most);
    lexer.expect("]");
  }
  if (lexer.accept("=")) read_initialiser(lexer, element_bytes, variable.initial);
  variable.bytes = std::max(variable.bytes, variable.initial.bytes.size());
  return variable;
}

Data read_section(Lexer& lexer) {
  Data data;
  lexer.expect("{");
  while (!lexer.accept("}")) {
    const std::string_view word = lexer.take_word();
    if (lexer.accept(":")) continue;
    const std::optional<Type> type = type_named(word.substr(1));
    if (!type) lexer.fail("a type or a label before this");
    do {
      read_value(lexer, bytes_of(*type), data);
    } while (lexer.accept(","));
  }
  return data;
}

}  // namespace sim::ptx
