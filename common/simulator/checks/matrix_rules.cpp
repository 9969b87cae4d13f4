#include "common/simulator/checks/matrix_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sim {
void MatrixRules::on_matrix_call(const MatrixCall& call) {
  if (call.alive != all_lanes && reporter_.is_first(Code::fragment_warp, call.by.site)) {
    reporter_.report({Severity::hazard, Code::fragment_warp,
                      fmt::format("{} uses a fragment, which needs all 32 lanes of its warp, but "
                                  "lane {} has finished or does not exist",
                                  call.by.who(first_of(call.alive)), first_of(~call.alive)),
                      call.by.trace()});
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
    return reporter_.report(
        {Severity::hazard, Code::fragment_warp,
         fmt::format("{} and {} give different {} for one fragment, but all the lanes of a warp "
                     "must give the same",
                     by.who(first), by.who(lane),
                     is_same_start ? "leading dimensions" : "pointers"),
         by.trace()});
  }
}

void MatrixRules::check_alignment(const Actor& by, const MatrixCall::Placement& placement) {
  const int lane = first_of(placement.lanes);
  // Narrow tiles must be able to lie side by side, so they need less.
  const int line_bytes = placement.line_length * placement.element_bits / 8;
  const unsigned of_start = std::min(line_bytes, 32);
  const unsigned of_stride = std::min(line_bytes, 16);
  const Address excess = placement.starts[lane] % of_start;
  const std::uint64_t stride = placement.strides[lane];
  const std::uint64_t stride_bytes = stride * placement.element_bits / 8;
  if (excess == 0 && stride_bytes % of_stride == 0) return;
  if (!reporter_.is_first(Code::fragment_alignment, by.site)) return;
  const std::string what =
      stride_bytes % of_stride != 0
          ? fmt::format(
                "a leading dimension of {}, which is {} bytes, but it must be a multiple of "
                "{} bytes",
                stride, stride_bytes, of_stride)
          : fmt::format(
                "a pointer that lies {0} bytes past a multiple of {1}, but it must be "
                "aligned to {1} bytes",
                excess, of_start);
  reporter_.report({Severity::hazard, Code::fragment_alignment,
                    by.who(lane) + " gives a fragment " + what, by.trace()});
}

}  // namespace sim
