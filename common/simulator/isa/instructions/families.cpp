#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

Family all_but_arithmetic() {
  Family all;
  for (const auto family :
       {async_copies, atomics, barriers, bit_operations, calls, carry_arithmetic, clusters,
        comparisons, conversions, fences, loads_and_stores, matrices, mbarriers, moves, textures,
        video_instructions, warp_calls, warpgroups}) {
    all.merge(family());
  }
  return all;
}

}  // namespace

void decode_instruction(Decoder& decoder) {
  static const auto& integers = *new Family(integer_arithmetic());
  static const auto& floats = *new Family(float_arithmetic());
  static const auto& halves = *new Family(half_arithmetic());
  static const auto& others = *new Family(all_but_arithmetic());

  if (decode_if_dpx(decoder)) return;
  const Type type = decoder.next_type().value_or(Type::pred);
  const Family& arithmetic = type >= Type::f32        ? floats
                             : ptx::is_floating(type) ? halves
                                                      : integers;
  for (const Family* family : {&arithmetic, &others}) {
    const auto found = family->find(decoder.name());
    if (found != family->end()) return found->second(decoder);
  }
  decoder.refuse();
}

}  // namespace sim
