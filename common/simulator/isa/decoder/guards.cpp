#include "common/simulator/isa/decoder/guards.hpp"

namespace sim {
namespace {

template <typename T>
void watch_for_unset(Decoder& decoder, const ptx::Operand& operand) {
  decoder.emit_vectorised([value = decoder.source<T>(operand)](Warp& warp, Lanes lanes) {
    constexpr T unset = ~T{0} / 0xff * unset_byte;
    const auto values = warp.registers[value];
    Lanes found = 0;
    for (int lane = 0; lane < warp_size; ++lane)
      found |= values[lane] == unset ? lane_bit[lane] : 0;
    if ((found & lanes) == 0) return;
    warp.context().observers.tell<&Observer::on_unset_value>(
        UnsetValue{warp.actor(), first_of(found & lanes)});
  });
}

}  // namespace

void watch_for_unset_values(Decoder& decoder, const std::vector<bool>& may_be_unset) {
  constexpr std::array<std::string_view, 11> computes{"add", "sub",  "mul",  "mad", "fma", "div",
                                                      "cvt", "setp", "atom", "mma", "wmma"};
  if (std::ranges::count(computes, decoder.name()) == 0) return;
  for (std::size_t i = 1; i < decoder.operand_count(); ++i) {
    ptx::for_each_operand(decoder.operand(i), [&](const ptx::Operand& operand) {
      if (operand.kind != ptx::Operand::Kind::reg || !may_be_unset[operand.index]) return;
      if (decoder.bits_in(operand) == 32) watch_for_unset<std::uint32_t>(decoder, operand);
      if (decoder.bits_in(operand) == 64) watch_for_unset<std::uint64_t>(decoder, operand);
    });
  }
}

void watch_narrow_comparison(Decoder& decoder, NarrowComparison comparison) {
  decoder.emit([result = decoder.source<bool>(0), goes_on_if = comparison.goes_on_if,
                bound = decoder.source<std::uint64_t>(comparison.bound)](Warp& warp, Lanes lanes) {
    const Lanes going_on = lanes & (warp.registers[result].lanes ^ (goes_on_if ? 0 : all_lanes));
    if (going_on == 0) return;
    const std::uint64_t value = warp.registers[bound][first_of(going_on)];
    if (value <= UINT32_MAX || value > INT64_MAX) return;  // the second is a negative bound
    warp.context().observers.tell<&Observer::on_narrow_counter>(
        NarrowCounter{warp.actor(), first_of(going_on), value});
    throw KernelStopped{cudaErrorLaunchTimeout};
  });
}

}  // namespace sim
