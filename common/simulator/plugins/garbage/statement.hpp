// What one PTX statement does with garbage: which bits of its results depend on undefined bits.
#pragma once

#include "common/simulator/checks/undefined.hpp"
#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim::garbage {

// A register, or else a constant.
struct Operand {
  int reg = -1;
  Row row = {};
  std::uint64_t constant = 0;
  int bits = 64;
  bool negated = false;

  std::uint64_t mask() const { return UINT64_MAX >> (64 - std::min(bits, 64)); }
  std::uint64_t value(const Warp& warp, int lane) const;
};

struct Value {
  std::uint64_t bits;
  Undefined undefined;
};

struct Statement {
  enum class Kind {
    computes,  // each lane's results come from its own operands, by result_of()
    shuffles,
    combines_lanes,  // a vote, a match or a reduction
    loads,
    stores,
    updates,
    uses_tensor_cores,
    calls,
    returns,
    branches
  };

  Statement(const Decoding& decoding, const Decoder& decoder, const ptx::Statement& syntax);

  // What is undefined in `targets[index]`, for a statement that computes.
  Undefined result_of(std::span<const Value> values, std::size_t index) const;
  bool has(std::string_view modifier) const;
  // The bits of a register or a word of memory that are NaN, in the type of the first result.
  std::uint64_t nan_bits(std::uint64_t word, int bits) const;

  std::string_view name;
  std::vector<std::string_view> modifiers;
  std::vector<ptx::Type> types;
  Kind kind = Kind::computes;
  std::optional<Operand> guard;
  std::vector<Operand> targets;
  std::vector<Operand> sources;
  std::vector<Operand> in_address;

  // Where a load or a store may find the thread's stack: at an address, or at a place in the frame.
  std::optional<Operand> address;
  std::uint64_t offset = 0;
  bool is_in_frame = false;
  std::vector<Extent> results;  // of a call
};

}  // namespace sim::garbage
