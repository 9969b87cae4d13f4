// Reads the text that nvcc compiled, to learn what the student's own files use.
#pragma once

#include "common/course/judge/answer.hpp"

namespace tool {

// Notes which files the answer includes. The check has failed if a library does the work.
Check inspect(Answer& answer, const Path& preprocessed);

}  // namespace tool
