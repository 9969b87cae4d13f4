// Makes the CUDA calls that the runner asks for, on the simulator or on the GPU.
#pragma once

#include <chrono>

#include "common/course/runner/message.hpp"

namespace grading::remote {

// The call has the function's name, and then its arguments.
void make_cuda_call(runner::Message& call, runner::Message& result);

// Call this after launching the student's work on their behalf.
void note_launch();

// When the first kernel since the last time of asking was launched. The latest time if none was.
std::chrono::steady_clock::time_point take_first_launch();

}  // namespace grading::remote
