#include "common/simulator/checks/matrix_rules.hpp"

#include <algorithm>

namespace sim {
void MatrixRules::on_matrix_call(const MatrixCall& call) {
  if (call.alive != all_lanes && reporter_.is_first(Code::fragment_warp, call.by.site)) {
    const std::uint64_t absent = first_of(~call.alive);
    reporter_.report(
        diagnose({Problem::part_of_warp, {call.by.who(first_of(call.alive))}, {}, {absent}},
                 call.by.trace()));
  }
  if (!call.placement) return;
  check_agreement(call.by, *call.placement);
  check_alignment(call.by, *call.placement);
}

void MatrixRules::check_agreement(const Actor& by, const MatrixCall::Placement& placement) {
  const int first = first_of(placement.lanes);
  for (const int lane : EachLane{placement.lanes}) {
    const bool is_same_start = placement.starts[lane] == placement.starts[first];
    if (is_same_start && placement.strides[lane] == placement.strides[first]) continue;
    if (!reporter_.is_first(Code::fragment_warp, by.site)) return;
    const Problem problem = is_same_start ? Problem::strides_differ : Problem::pointers_differ;
    return reporter_.report(diagnose({problem, {by.who(first), by.who(lane)}}, by.trace()));
  }
}

void MatrixRules::check_alignment(const Actor& by, const MatrixCall::Placement& placement) {
  const int lane = first_of(placement.lanes);
  // Narrow tiles must be able to lie side by side, so they need less.
  const int line_bytes = placement.line_length * placement.element_bits / 8;
  const unsigned of_start = std::min(line_bytes, 32);
  const unsigned of_stride = std::min(line_bytes, 16);
  const Address start = placement.starts[lane];
  const Address excess = start % of_start;
  const Region* array = placement.region;
  const bool relies_on_luck = array != nullptr && array->declared_alignment != 0 &&
                              array->declared_alignment < of_start &&
                              (start - array->start) % of_start == 0;
  const std::uint64_t stride = placement.strides[lane];
  const std::uint64_t stride_bytes = stride * placement.element_bits / 8;
  if (excess == 0 && !relies_on_luck && stride_bytes % of_stride == 0) return;
  if (!reporter_.is_first(Code::fragment_alignment, by.site)) return;
  Evidence evidence{Problem::misaligned_fragment, {by.who(lane)}, {}, {excess, of_start}};
  if (stride_bytes % of_stride != 0) {
    evidence = {Problem::misaligned_stride, {by.who(lane)}, {}, {stride, stride_bytes, of_stride}};
  } else if (relies_on_luck) {
    evidence = {Problem::underaligned_array,
                {by.who(lane)},
                {{*array, start}},
                {array->declared_alignment, of_start}};
  }
  reporter_.report(diagnose(evidence, by.trace()));
}

}  // namespace sim
