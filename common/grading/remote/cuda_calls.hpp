// Makes the CUDA calls that the runner asks for, on the simulator or on the GPU.
#pragma once

#include "common/course/runner/message.hpp"

namespace grading::remote {

// The call has the function's name, and then its arguments.
void make_cuda_call(runner::Message& call, runner::Message& result);

}  // namespace grading::remote
