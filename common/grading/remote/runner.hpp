// The judge's side of the runner, which is the process that holds the student's code.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>

#include "common/course/runner/protocol.hpp"

namespace grading::remote {

// Starts it, and makes the CUDA calls with which the answer is loaded.
void start(const std::string& program, const std::string& answer, bool must_confine);
// False under a debugger, where the answer is linked with its tests.
bool is_started();

// Makes sure that it is awake, before the clock starts.
void wake();

// `fork` makes a copy of this process, which calls its argument first, and waits for the copy to
// end. The copy then has a copy of the runner, and what they do to shared memory is undone.
void with_copy(const std::function<void(const std::function<void()>& enter)>& fork);

// What the answer's host code has run and has compared with, by the runner's own account.
struct HostCoverage {
  std::set<std::uint64_t> blocks;
  std::set<std::uint64_t> constants;
};
const HostCoverage& host_coverage();
sim::Frame frame_at(std::uint64_t offset_in_answer);

// For the code that makes the runner's CUDA calls.

// Waits for the reply, and lets the runner do nothing else meanwhile.
runner::Message ask(const runner::Message& request);
void tell(const runner::Message& request);
// Call the first when a host function is queued, and the second to run it.
void expect_host_functions();
void run_host_function(const runner::Message& request);
// The end of the stack of the runner's thread that this thread serves.
const void* stack_end();

}  // namespace grading::remote
