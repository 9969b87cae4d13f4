#include "common/course/classroom/jobs/blame.hpp"

#include <algorithm>
#include <fstream>

#include "common/support/excerpts.hpp"

namespace classes {
namespace {

using tool::Check;
using tool::Status;

// A program that is killed, a full disk or a busy card fails in one of these ways.
bool could_be_the_machines(const Check& check) {
  if (check.status != Status::failed) return false;
  if (check.on == "gpu") return check.kind != kind::speed;
  if (check.kind == kind::build) return check.topic == topic::compile && check.locations.empty();
  return check.topic == topic::crash || check.topic == topic::exit ||
         check.topic == topic::exception;
}

bool needs_a_second_try(const Mark& mark) {
  for (const auto& result : {mark.result, mark.as_students_see, mark.ordinary}) {
    if (result && std::ranges::any_of(result->checks, could_be_the_machines)) return true;
  }
  return !mark.result;
}

// Why the reference solution shows this machine to be unfit for grading, or nothing. On some card
// the bar for speed may be out of reach, which is no reason to withhold the other points.
std::string fault_shown_by(const Mark& reference) {
  if (!reference.result) return reference.fault;
  for (const Check& check : reference.result->checks) {
    if (check.status == Status::failed && check.kind != kind::speed)
      return sys::first_lines(check.message, 3);
  }
  return reference.result->status_of(kind::answers) == Status::passed
             ? ""
             : "its answers were not checked. " +
                   sys::first_lines(reference.result->explanation, 3);
}

void excuse_slowness(Mark& mark, const Mark& reference) {
  if (!mark.result || !reference.result) return;
  if (reference.result->status_of(kind::speed) != Status::failed) return;
  for (Check& check : mark.result->checks) {
    if (check.kind != kind::speed || check.status != Status::failed) continue;
    check = {check.kind, check.on, Status::not_checked,
             "the reference solution is too slow here too"};
  }
}

}  // namespace

Mark confirmed(const Mark& first, const Evidence& evidence) {
  if (first.result && first.result->status == Status::passed) return first;
  const bool tries_again = needs_a_second_try(first);
  const Mark reference = evidence.reference(tries_again);
  if (const std::string fault = fault_shown_by(reference); !fault.empty())
    return {.fault = "the reference solution does not pass here either: " + fault};

  Mark mark = first;
  // After the time limit a second try would cost as much again, and would still not tell a slow
  // answer from an endless one.
  if (tries_again && !first.is_in_doubt) {
    const long kills = evidence.out_of_memory_kills();
    mark = evidence.grade_again();
    // The memory may have gone to another student's program.
    if (needs_a_second_try(mark) && evidence.out_of_memory_kills() > kills)
      mark = {.fault = "there was not enough memory to grade it"};
  }
  mark.is_in_doubt = !mark.result;
  excuse_slowness(mark, reference);
  return mark;
}

long out_of_memory_kills() {
  std::ifstream statistics("/proc/vmstat");
  std::string name;
  for (long count = 0; statistics >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

}  // namespace classes
