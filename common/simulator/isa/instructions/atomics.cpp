// atom and red. The lanes of a warp take effect in turn, from the lowest.
#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/mbarrier.hpp"
#include "common/simulator/isa/instructions/updates.hpp"

namespace sim {
namespace {

using Update = AccessKind::Update;

template <typename T>
struct Atomic {
  AddressOperand address;
  AccessKind kind;
  UpdateFunction function;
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
  const UpdateFunction function = update_function(name, type);
  if (!function) decoder.refuse();
  decoder.accept("noftz");
  // Each element of a vector is an atomic of its own.
  decoder.accept_any({"v2", "v4", "v8"});
  const AddressOperand address(decoder, first, space);
  with_unsigned(decoder, type, [&]<typename T>(T) {
    for (std::size_t i = 0; const ptx::Operand& operand : decoder.parts(first + 1)) {
      Atomic<T> instruction{address.plus(i * sizeof(T)), kind, function, {}, {}, {}};
      instruction.b = {type == Type::f32   ? Row{decoder.source<float>(operand)}
                       : type == Type::f64 ? Row{decoder.source<double>(operand)}
                                           : Row{decoder.source<T>(operand)}};
      instruction.c = name == "cas" ? decoder.source<T>(first + 2) : instruction.b;
      if (first == 1) instruction.target = decoder.target<T>(decoder.parts(0)[i]);
      decoder.emit(instruction);
      ++i;
    }
  });
}

void update_now_or_later(Decoder& decoder) {
  decoder.accept("async") ? count_bytes_after(decoder, atomic) : atomic(decoder);
}

}  // namespace

Family atomics() { return {{"atom", atomic}, {"red", update_now_or_later}}; }

}  // namespace sim
