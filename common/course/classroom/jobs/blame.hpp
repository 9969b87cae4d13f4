// Decides whether a failure is the answer's or the machine's. It goes by what the reference
// solution and the operating system show, and never by text, which an answer could print itself.
#pragma once

#include <functional>

#include "common/course/classroom/jobs/mark.hpp"

namespace classes {

// For one exercise of one student.
struct Evidence {
  std::function<Mark(bool afresh)> reference;  // graded now, or at any time in this run
  std::function<Mark()> grade_again;
  std::function<long()> out_of_memory_kills;  // by the kernel, so far
};

// The mark that is to stand. A failure needs a reference solution that passes. If a passing fault
// of the machine would look the same, the reference must pass now, and the failure must repeat.
Mark confirmed(const Mark& first, const Evidence& evidence);

long out_of_memory_kills();

}  // namespace classes
