#include "common/simulator/plugins/garbage/statement.hpp"

#include <cmath>
#include <ranges>

#include "common/simulator/isa/decoder/uses.hpp"

namespace sim::garbage {
namespace {

using Syntax = ptx::Operand;

Statement::Kind kind_of(std::string_view name) {
  using enum Statement::Kind;
  static const auto& kinds =
      *new std::map<std::string_view, Statement::Kind>{{"shfl", shuffles},
                                                       {"vote", combines_lanes},
                                                       {"match", combines_lanes},
                                                       {"redux", combines_lanes},
                                                       {"ld", loads},
                                                       {"ldu", loads},
                                                       {"st", stores},
                                                       {"atom", updates},
                                                       {"red", updates},
                                                       {"sust", updates},
                                                       {"mma", uses_tensor_cores},
                                                       {"wmma", uses_tensor_cores},
                                                       {"ldmatrix", uses_tensor_cores},
                                                       {"movmatrix", uses_tensor_cores},
                                                       {"stmatrix", uses_tensor_cores},
                                                       {"wgmma", uses_tensor_cores},
                                                       {"call", calls},
                                                       {"ret", returns},
                                                       {"bra", branches},
                                                       {"brx", branches}};
  const auto found = kinds.find(name);
  return found == kinds.end() ? computes : found->second;
}

}  // namespace

std::uint64_t Operand::value(const Warp& warp, int lane) const {
  if (reg < 0) return constant;
  if (row.bank == Bank::predicates) return warp.registers[Register<bool>{row}][lane] != negated;
  if (row.bank == Bank::wide) return warp.registers[Register<std::uint64_t>{row}][lane];
  return warp.registers[Register<std::uint32_t>{row}][lane] & mask();
}

Statement::Statement(const Decoding& decoding, const Decoder& decoder, const ptx::Statement& syntax)
    : name(syntax.name()), kind(kind_of(name)) {
  for (const auto word : syntax.opcode | std::views::split('.') | std::views::drop(1)) {
    const std::string_view modifier = modifiers.emplace_back(word.begin(), word.end());
    if (const auto type = ptx::type_named(modifier)) types.push_back(*type);
  }
  const auto operand_of = [&](const Syntax& from) -> Operand {
    if (from.kind != Syntax::Kind::reg) return {.constant = from.value};
    return {static_cast<int>(from.index), decoding.rows.of(from.index), 0, decoder.bits_in(from),
            from.negated};
  };
  if (syntax.guard) guard = operand_of(*syntax.guard);

  // A try_wait's fourth operand is only a hint of how long to sleep, and libcu++ leaves it
  // undefined.
  const std::size_t count = syntax.operands.size();
  for (std::size_t i = 0; i < (has("try_wait") ? std::min<std::size_t>(count, 3) : count); ++i) {
    const Syntax& whole = syntax.operands[i];
    const bool is_address = whole.kind == Syntax::Kind::address;
    auto& list = is_address ? in_address : i == 0 && has_result(syntax) ? targets : sources;
    ptx::for_each_operand(whole, [&](const Syntax& part) {
      if (part.parts.empty()) list.push_back(operand_of(part));
    });
    if (kind == Kind::calls && i == 0) {
      for (const Syntax& part : whole.parts) {
        if (const auto extent = decoding.symbols.in_frame(part)) results.push_back(*extent);
      }
    }
    if (!is_address || whole.parts.empty() || has("global") || has("shared")) continue;
    const Syntax& base = whole.parts[0];
    offset = whole.value;
    if (const auto extent = decoding.symbols.in_frame(base)) {
      is_in_frame = true;
      offset += extent->offset;
    } else if (const auto variable = decoding.symbols.find(base); variable && variable->in_frame) {
      is_in_frame = true;
      offset += addresses::offset_of(variable->address);
    } else if (decoder.bits_in(base) == 64) {
      address = operand_of(base);
    }
  }
}

bool Statement::has(std::string_view modifier) const {
  return std::ranges::count(modifiers, modifier) > 0;
}

std::uint64_t Statement::nan_bits(std::uint64_t word, int bits) const {
  using ptx::Type;
  const Type type = types.empty() ? Type::b1 : types[0];
  if (type == Type::f64) return std::isnan(std::bit_cast<double>(word)) ? UINT64_MAX : 0;
  if (type != Type::b16 && !ptx::is_floating(type)) return 0;
  const int width = ptx::bits_of(type);
  // Poison, and what a card makes of any NaN, have these bits set in every format.
  const std::uint64_t pattern = width == 8 ? 0x7f : std::uint64_t{0x1ff} << (width - 10);
  std::uint64_t found = 0;
  for (int shift = 0; shift + width <= bits; shift += width) {
    if ((word >> shift & pattern) == pattern) found |= (UINT64_MAX >> (64 - width)) << shift;
  }
  return found;
}

}  // namespace sim::garbage
