// The rule of technique that all of this chapter's exercises have.
#pragma once

#include "chapters/ch07/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch07/topics.hpp"

namespace ch07 {

// The contract states the rule for this many elements.
inline constexpr std::size_t shared_out_size = 1 << 18;

inline void expect_shared_out(const grading::Activity& activity) {
  const sim::Trace& where = grading::main_launch(activity).where;
  grading::expect_several_blocks(activity, not_shared_out);
  grading::expect_technique(
      activity.busy_threads >= 128,
      {not_shared_out, fmt::format("only {} threads use global memory", activity.busy_threads),
       where});
}

}  // namespace ch07
