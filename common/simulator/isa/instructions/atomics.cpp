// atom, red and fences. The lanes of a warp take effect in turn, from the lowest.
#include <algorithm>

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/rounding.hpp"

namespace sim {
namespace {

using Update = AccessKind::Update;

// From the old value, the operands, and whether the memory is shared.
using Function = std::function<u64(u64, u64, u64, bool)>;

Function float_addition(Decoder& decoder, Type type) {
  if (type == Type::f64) {
    return [](u64 old, u64 b, u64, bool) {
      return std::bit_cast<u64>(std::bit_cast<double>(old) + std::bit_cast<double>(b));
    };
  }
  if (type == Type::f32) {
    return [](u32 old, u32 b, u64, bool is_shared) {
      const auto flush = [=](float a) { return is_shared ? a : flushed(a); };
      return std::bit_cast<u32>(
          canonical(flush(flush(std::bit_cast<float>(old)) + flush(std::bit_cast<float>(b)))));
    };
  }
  decoder.expect_any({"noftz"});
  return [format = SmallFloat::of(decoder, type)](u32 old, u32 b, u64, bool) {
    const auto add = [&](int shift) {
      return format.narrow(sum_for_narrowing(format.widen(old >> shift), format.widen(b >> shift)))
             << shift;
    };
    return add(0) | add(16);
  };
}

Function function_of(Decoder& decoder, std::string_view name, Type type) {
  if (name == "add" && ptx::is_floating(type)) return float_addition(decoder, type);
  if (ptx::is_floating(type)) decoder.refuse();
  // With its sign bit turned over, a signed value compares as an unsigned one.
  const u64 sign = ptx::is_signed(type) ? u64{1} << (ptx::bits_of(type) - 1) : 0;
  if (name == "min")
    return [=](u64 old, u64 b, u64, bool) { return std::min(old ^ sign, b ^ sign) ^ sign; };
  if (name == "max")
    return [=](u64 old, u64 b, u64, bool) { return std::max(old ^ sign, b ^ sign) ^ sign; };
  if (name == "add") return [](u64 old, u64 b, u64, bool) { return old + b; };
  if (name == "and") return [](u64 old, u64 b, u64, bool) { return old & b; };
  if (name == "or") return [](u64 old, u64 b, u64, bool) { return old | b; };
  if (name == "xor") return [](u64 old, u64 b, u64, bool) { return old ^ b; };
  if (name == "inc") return [](u64 old, u64 b, u64, bool) { return old >= b ? 0 : old + 1; };
  if (name == "dec")
    return [](u64 old, u64 b, u64, bool) { return old == 0 || old > b ? b : old - 1; };
  if (name == "cas") return [](u64 old, u64 b, u64 c, bool) { return old == b ? c : old; };
  return [](u64, u64 b, u64, bool) { return b; };
}

template <typename T>
struct Atomic {
  AddressOperand address;
  AccessKind kind;
  Function function;
  Register<T> b;
  Register<T> c;
  std::optional<Register<T>> target;

  void operator()(Warp& warp, Lanes lanes) const {
    WarpAccess access(warp, kind, sizeof(T));
    address.evaluate(warp, access.addresses);
    PerLane<T> olds;
    olds.fill(static_cast<T>(poison_bits));
    for (Lanes left = lanes; left != 0;) {
      const Part part = access.take_part(left);
      if (part.region == nullptr) continue;
      if (part.memory == nullptr) warp.trap(first_of(part.lanes), Problem::local_atomic);
      for (const int lane : EachLane{part.region->is_on_host() ? part.lanes : 0}) {
        warp.context().observers.tell<&Observer::on_coming_update>(
            ComingUpdate{part.region, access.addresses[lane], sizeof(T)});
      }
      Lanes changed = 0;
      for (const int lane : EachLane{part.lanes}) {
        T& place = *reinterpret_cast<T*>(access.pointer(part, lane));
        olds[lane] = place;
        place = function(place, warp.registers[b][lane], warp.registers[c][lane],
                         part.region->space == Space::shared);
        changed |= Lanes{place != olds[lane]} << lane;
      }
      access.tell(part, changed);
    }
    if (target) warp.registers.set(*target, lanes, [&](int lane) { return olds[lane]; });
    warp.end_turn();
  }
};

void atomic(Decoder& decoder) {
  const std::string_view name =
      decoder.expect_any({"add", "min", "max", "and", "or", "xor", "inc", "dec", "cas", "exch"});
  const Type type = decoder.type();
  const std::string_view space = state_space_of(decoder);
  AccessKind kind = access_kind_of(decoder, true, true);
  const bool counts = !ptx::is_floating(type) && (name == "add" || name == "inc" || name == "dec");
  kind.update = name == "cas"    ? Update::compare_and_swap
                : name == "exch" ? Update::exchange
                : counts         ? Update::count
                                 : Update::combine;
  kind.rounds = ptx::is_floating(type);
  // Other warps get a turn between a swap and the load that its operands may come from.
  if (name == "cas" || name == "exch") {
    decoder.emit([](Warp& warp, Lanes) {
      if (warp.context().switches_before_swaps) warp.end_turn();
    });
  }
  const std::size_t first = decoder.name() == "atom" ? 1 : 0;
  with_unsigned(decoder, type, [&]<typename T>(T) {
    Atomic<T> instruction{
        {decoder, first, space}, kind, function_of(decoder, name, type), {}, {}, {}};
    instruction.b = {type == Type::f32   ? Row{decoder.source<float>(first + 1)}
                     : type == Type::f64 ? Row{decoder.source<double>(first + 1)}
                                         : Row{decoder.source<T>(first + 1)}};
    instruction.c = name == "cas" ? decoder.source<T>(first + 2) : instruction.b;
    if (first == 1) instruction.target = decoder.target<T>(0);
    decoder.emit(instruction);
  });
}

void fence(Decoder& decoder) {
  decoder.accept_any({"sc", "acq_rel", "acquire", "release"});
  const Scope scope =
      decoder.expect_any({"cta", "gl", "gpu", "sys"}) == "cta" ? Scope::block : Scope::device;
  decoder.emit([scope](Warp& warp, Lanes lanes) {
    warp.context().observers.tell<&Observer::on_fence>(Fence{warp.actor(), lanes, scope});
  });
}

}  // namespace

Family atomics() {
  return {{"atom", atomic}, {"red", atomic}, {"membar", fence}, {"fence", fence}};
}

}  // namespace sim
