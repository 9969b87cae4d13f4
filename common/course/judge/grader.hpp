// Puts one answer through every check that this machine can make.
#pragma once

#include <cstdint>
#include <functional>

#include "common/course/judge/catalog.hpp"
#include "common/course/judge/machine.hpp"
#include "common/course/judge/result.hpp"

namespace tool {

class Answer;
struct Build;

// By one `workbook grade`.
inline constexpr std::size_t most_graded_at_once = 4;

struct Grading {
  Path folder;  // laid out like exercises/
  std::uint64_t seed = 0;
  bool thorough = false;  // go on to the GPU even when the simulator has found the answer wrong
  bool timed = true;
};

// Makes further runs of an answer that has been graded, with no need to compile it again.
using FollowUp = std::function<void(const Result&, const Answer&, const Build&)>;

Result grade(const Catalog& catalog, const Machine& machine, const Exercise& exercise,
             const Grading& grading, const FollowUp& follow_up = {});

std::uint64_t fresh_seed();

}  // namespace tool
