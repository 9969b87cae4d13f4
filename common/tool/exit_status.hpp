// How each of the workbook's programs ends.
#pragma once

#include <functional>

namespace tool {

inline constexpr int wrong_command_or_faulty_machine = 2;
inline constexpr int interrupted = 130;

// Returns what `body` does, or one of those two after printing the error or `when_stopped`.
int exit_status_of(const std::function<int()>& body, const char* when_stopped = "");

}  // namespace tool
