#include "common/simulator/plugins/register_checks.hpp"

namespace sim {
namespace {

template <typename T>
void watch_for_unset(Decoder& decoder, const ptx::Operand& operand) {
  decoder.emit_vectorised([value = decoder.source<T>(operand),
                           reg = static_cast<int>(operand.index)](Warp& warp, Lanes lanes) {
    constexpr T unset = ~T{0} / 0xff * unset_byte;
    const auto values = warp.registers[value];
    Lanes found = 0;
    for (int lane = 0; lane < warp_size; ++lane)
      found |= values[lane] == unset ? lane_bit[lane] : 0;
    if ((found & lanes) == 0) return;
    warp.context().observers.tell<&Observer::on_unset_value>(
        UnsetValue{warp.actor(), found & lanes, reg, 8 * sizeof(T)});
  });
}

}  // namespace

void UnsetValues::begin_function(const Decoding& decoding) {
  may_be_unset_.clear();
  if (!decoding.symbols.module.syntax().is_debug) return;
  const ptx::Function& function = decoding.symbols.function;
  const DecodedFunction& code = decoding.code;
  may_be_unset_ = may_be_unset(function);
  const std::size_t first =
      code.parameters.empty() ? 0 : code.parameters.back().offset + code.parameters.back().bytes;
  const bool has_locals =
      std::ranges::count(function.variables, ptx::StateSpace::local, &ptx::Variable::space) > 0;
  decoding.emitter.emit_vectorised(
      [rows = decoding.rows.lasting_bytes(), first = (first + 3) / 4 * 4,
       end = has_locals ? code.frame_bytes : 0](Warp& warp, Lanes lanes) {
        PerLane<std::uint64_t> unset;
        std::memset(unset.data(), unset_byte, sizeof unset);
        const auto* words = reinterpret_cast<const std::uint32_t*>(unset.data());
        for (std::uint32_t at = 0; at < rows[0]; at += row_bytes[0]) {
          blend(warp.registers.at<std::uint32_t>({Bank::narrow, at}), words, lanes);
        }
        for (std::uint32_t at = 0; at < rows[1]; at += row_bytes[1]) {
          blend(warp.registers.at<std::uint64_t>({Bank::wide, at}), unset.data(), lanes);
        }
        for (std::size_t at = first; at < end; at += 4) {
          blend(warp.stack.row(warp.present_call().frame + at), words, lanes);
        }
      });
}

void UnsetValues::before_instruction(Decoder& decoder) {
  constexpr std::array<std::string_view, 11> computes{"add", "sub",  "mul",  "mad", "fma", "div",
                                                      "cvt", "setp", "atom", "mma", "wmma"};
  if (may_be_unset_.empty() || std::ranges::count(computes, decoder.name()) == 0) return;
  for (std::size_t i = 1; i < decoder.operand_count(); ++i) {
    ptx::for_each_operand(decoder.operand(i), [&](const ptx::Operand& operand) {
      if (operand.kind != ptx::Operand::Kind::reg || !may_be_unset_[operand.index]) return;
      if (decoder.bits_in(operand) == 32) watch_for_unset<std::uint32_t>(decoder, operand);
      if (decoder.bits_in(operand) == 64) watch_for_unset<std::uint64_t>(decoder, operand);
    });
  }
}

void NarrowCounters::after_instruction(Decoder& decoder, std::size_t statement) {
  if (!comparisons_.contains(statement)) return;
  const NarrowComparison comparison = comparisons_[statement];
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
