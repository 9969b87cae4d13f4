// What an instruction's family has to work with while it decodes one statement.
//
// A statement may become several instructions. Operands are asked for by their C++ type, and are
// converted on the way in and out where the register is of another size. Whatever is wrong or
// unknown throws ptx::Error, and the statement then stops a thread that comes to it.
#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>

#include "common/simulator/isa/decoder/emitter.hpp"
#include "common/simulator/isa/decoder/rows.hpp"
#include "common/simulator/isa/decoder/symbols.hpp"

namespace sim {

class Decoder {
 public:
  using Words = std::initializer_list<std::string_view>;

  Decoder(const Symbols& in_symbols, Rows& rows, Emitter& emitter, const ptx::Statement& statement,
          LoadHints in_hints);

  // Each modifier must be taken by one of these. They have no dot.
  bool accept(std::string_view modifier);
  std::string_view accept_any(Words modifiers);  // empty if there is none
  std::string_view expect_any(Words modifiers);
  ptx::Type type();  // the next one
  std::optional<ptx::Type> next_type() const;
  std::string_view accept_starting(std::string_view prefix);
  void accept_rest() { modifiers_.clear(); }
  // Leaves the modifier to be taken later.
  bool has(std::string_view modifier) const {
    return std::ranges::count(modifiers_, modifier) != 0;
  }

  std::string_view name() const { return statement_.name(); }
  int line() const { return statement_.line; }
  std::size_t operand_count() const { return statement_.operands.size(); }
  const ptx::Operand& operand(std::size_t index) const;
  // The parts of a list or a pair, or else the operand alone.
  std::span<const ptx::Operand> parts(std::size_t index) const;
  std::uint64_t literal(std::size_t index) const;
  int bits_in(const ptx::Operand& reg) const;
  [[noreturn]] void refuse() const;

  template <typename T>
  Register<T> source(const ptx::Operand& from) {
    return {source_row(from, bank_for<T>, std::is_floating_point_v<T>)};
  }
  template <typename T>
  Register<T> target(const ptx::Operand& to) {
    return {target_row(to, bank_for<T>, std::is_signed_v<T>)};
  }
  template <typename T>
  Register<T> source(std::size_t index) {
    return source<T>(operand(index));
  }
  template <typename T>
  Register<T> target(std::size_t index) {
    return target<T>(operand(index));
  }
  template <typename T>
  Register<T> temporary() {
    return {rows_.temporary(bank_for<T>)};
  }
  template <typename T>
  Register<T> constant(std::uint64_t bits) {
    return {rows_.constant(bank_for<T>, bits)};
  }

  template <typename Body>
  Body& emit(Body body) {
    return emitter_.emit(std::move(body));
  }
  template <typename Body>
  Body& emit_vectorised(Body body) {
    return emitter_.emit_vectorised(std::move(body));
  }

  // Emits what is left over, and checks that every modifier was understood.
  void finish();

  const Symbols& symbols;
  const LoadHints hints;

 private:
  Row source_row(const ptx::Operand& from, Bank bank, bool is_floating);
  Row target_row(const ptx::Operand& to, Bank bank, bool is_signed);
  Row address_row(const SymbolAddress& location, std::uint64_t offset, Bank bank);

  Rows& rows_;
  Emitter& emitter_;
  const ptx::Statement& statement_;
  std::vector<std::string_view> modifiers_;
  std::vector<std::function<void()>> afterwards_;
};

}  // namespace sim
