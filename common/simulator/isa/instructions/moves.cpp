// mov, and the instructions that move an address between state spaces.
#include "common/simulator/engine/block.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/special_registers.hpp"

namespace sim {
namespace {

using Kind = ptx::Operand::Kind;

template <typename T>
void pack(Decoder& decoder, int total_bits) {
  const int bits = total_bits / static_cast<int>(decoder.parts(1).size());
  if (bits < 8 || bits > 32) decoder.refuse();
  const u32 mask = UINT32_MAX >> (32 - bits);
  if (2 * bits == total_bits) {
    const Register<u32> first = decoder.source<u32>(decoder.parts(1)[0]);
    const Register<u32> second = decoder.source<u32>(decoder.parts(1)[1]);
    const auto join = [=](u32 low, u32 high) { return (low & mask) | T{high} << bits; };
    return compute(decoder, decoder.target<T>(0), join, first, second);
  }
  Register<T> whole = decoder.constant<T>(0);
  int shift = 0;
  for (const ptx::Operand& part : decoder.parts(1)) {
    const Register<u32> piece = decoder.source<u32>(part);
    const Register<T> next =
        shift + bits == total_bits ? decoder.target<T>(0) : decoder.temporary<T>();
    compute(
        decoder, next, [=](T low, u32 high) { return low | T{high & mask} << shift; }, whole,
        piece);
    whole = next;
    shift += bits;
  }
}

template <typename T>
void unpack(Decoder& decoder, int total_bits) {
  const int bits = total_bits / static_cast<int>(decoder.parts(0).size());
  const Register<T> whole = decoder.source<T>(1);
  int shift = 0;
  for (const ptx::Operand& part : decoder.parts(0)) {
    if (part.kind != Kind::sink) {
      compute(decoder, decoder.target<u32>(part), [=](T a) { return a >> shift; }, whole);
    }
    shift += bits;
  }
}

void mov(Decoder& decoder) {
  const Type type = decoder.type();
  if (decoder.operand(1).name == "%is_explicit_cluster") {
    return compute(
        decoder, decoder.target<bool>(0), [](u32 a) { return a != 0; }, decoder.source<u32>(1));
  }
  if (type == Type::pred) return map(decoder, [](bool a) { return a; });
  if (type == Type::f32) return map(decoder, [](float a) { return a; });
  if (type == Type::f64) return map(decoder, [](double a) { return a; });
  if (type == Type::b128) decoder.refuse();
  with_cell(type, [&]<typename T>(T) {
    const ptx::Operand& from = decoder.operand(1);
    if (from.kind == Kind::list) return pack<T>(decoder, ptx::bits_of(type));
    if (decoder.operand(0).kind == Kind::list) return unpack<T>(decoder, ptx::bits_of(type));
    if (from.kind == Kind::symbol && !decoder.symbols.find(from)) {
      return read_special_register(decoder, from.name, decoder.target<T>(0));
    }
    map(decoder, [](T a) { return a; });
  });
}

std::string_view state_space(Decoder& decoder) {
  return decoder.expect_any(
      {"global", "local", "const", "param", "shared", "shared::cta", "shared::cluster"});
}

// Only in shared memory does an address differ from its generic one.
void cvta(Decoder& decoder) {
  const bool is_shared = state_space(decoder).starts_with("shared");
  const bool from_generic = decoder.accept("to");
  if (decoder.type() != Type::u64) decoder.refuse();
  const Address step = !is_shared ? 0 : from_generic ? -addresses::shared : addresses::shared;
  map(decoder, [step](u64 address) { return address + step; });
}

bool is_in_space(const Warp& warp, Address address, std::string_view space) {
  if (addresses::is_shared(address)) {
    const Block& block = warp.block();
    const bool is_own =
        std::cmp_equal(block.rank_of_window(address).value_or(block.rank()), block.rank());
    return is_own ? space.starts_with("shared") : space == "shared::cluster";
  }
  if (addresses::is_local(address)) return space == "local";
  const Region* region = warp.context().memory.find(address);
  if (region != nullptr && region->space == Space::constant) return space == "const";
  return space == "global" ||
         (space == "param" && region != nullptr && region->space == Space::parameter);
}

void isspacep(Decoder& decoder) {
  decoder.emit([space = state_space(decoder), address = decoder.source<u64>(1),
                target = decoder.target<bool>(0)](Warp& warp, Lanes lanes) {
    warp.registers.set_each(target, lanes, [&](int lane) {
      return is_in_space(warp, warp.registers[address][lane], space);
    });
  });
}

}  // namespace

Family moves() { return {{"mov", mov}, {"cvta", cvta}, {"isspacep", isspacep}}; }

}  // namespace sim
