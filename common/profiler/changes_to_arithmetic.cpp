// Changes to the instructions that a kernel runs.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/profiler/changes.hpp"

namespace profile {
namespace {

using enum Change::Kind;

void drop_special(Counts& counts, double count) {
  counts.special_instructions -= std::min(counts.special_instructions, count);
}

void avoid_division(Proposals& all) {
  const double divisions = all.kernel.counts.division_instructions;
  if (divisions == 0) return;
  Workload& after = all.add(removes_waste, "slow-instructions", "no-division",
                            all.worst(&Counts::division_instructions),
                            "Avoid the division or remainder, or make the divisor a constant: each "
                            "one now takes 10 to 70 instructions.");
  drop_special(after.counts, divisions / 6);
  drop_instructions(after, 0.8 * divisions);
}

void avoid_doubles(Proposals& all) {
  if (all.kernel.counts.double_instructions == 0) return;
  Workload& after =
      all.add(removes_waste, "slow-instructions", "floats", all.worst(&Counts::double_instructions),
              "If float precision is enough, avoid doubles: 0.5 and pow(x, 2) are doubles, and "
              "0.5f and x * x are not.");
  const double doubles = std::exchange(after.counts.double_instructions, 0);
  drop_special(after.counts, 2 * doubles);
  drop_instructions(after, doubles);
}

void use_intrinsics(Proposals& all) {
  const Counts& total = all.kernel.counts;
  if (total.maths_instructions == 0) return;
  Workload& after = all.add(removes_waste, "slow-instructions", "intrinsics",
                            all.worst(&Counts::maths_instructions),
                            "If you can lose a few bits of precision, call __expf, __logf, __sinf "
                            "or __cosf: each is two or three instructions.");
  const double kept = 1 - 0.8 * total.maths_instructions / total.instructions;
  for (double* kind : {&after.counts.instructions, &after.counts.float_instructions,
                       &after.counts.logic_instructions, &after.counts.multiply_instructions})
    *kind *= kept;
  after.counts.special_instructions =
      std::min(total.special_instructions, total.maths_instructions / 16);
  shorten_blocks(after, kept, 1);
}

void converge(Proposals& all) {
  const Counts& total = all.kernel.counts;
  if (total.idle_instructions < 0.2 * total.instructions) return;
  Workload& after = all.add(
      removes_waste, "divergence", "less-divergence", all.worst(&Counts::idle_instructions),
      fmt::format("Let the lanes of a warp take the same branches: they are idle in {:.0f}% of the "
                  "instructions.",
                  100 * total.idle_instructions / total.instructions));
  for (const Counts& line : all.lines) {
    if (line.instructions <= 0) continue;
    const double idle = std::clamp(line.idle_instructions / line.instructions, 0.0, 1.0);
    for (double Counts::* kind :
         {&Counts::instructions, &Counts::float_instructions, &Counts::logic_instructions,
          &Counts::multiply_instructions, &Counts::double_instructions,
          &Counts::special_instructions, &Counts::shared_wavefronts})
      after.counts.*kind -= idle * line.*kind;
  }
  shorten_blocks(after, (1 + after.counts.instructions / total.instructions) / 2, 1);
}

// A fragment is a tile in registers, so the operands are loaded less often too.
void use_tensor_cores(Proposals& all) {
  const Counts& total = all.kernel.counts;
  const double operations = 64 * total.narrow_products;
  if (total.narrow_products < 0.05 * total.instructions ||
      operations < 32 * all.kernel.distinct_bytes)
    return;
  Workload& after =
      all.add(restructures, "no-tensor-cores", "tensor-cores", all.worst(&Counts::narrow_products),
              "Use the tensor cores: they multiply whole tiles of halves or bytes at once.");
  after.counts.tensor_cost += operations;
  for (double Counts::* kind :
       {&Counts::instructions, &Counts::float_instructions, &Counts::logic_instructions,
        &Counts::multiply_instructions, &Counts::shared_wavefronts, &Counts::global_wavefronts})
    after.counts.*kind /= 6;
  shorten_blocks(after, 1.0 / 6, 0.25);
}

}  // namespace

void propose_for_arithmetic(Proposals& proposals) {
  for (const auto propose :
       {avoid_division, avoid_doubles, use_intrinsics, converge, use_tensor_cores})
    propose(proposals);
}

}  // namespace profile
