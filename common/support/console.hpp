// What each of the workbook's programs shows while it works, and how it ends.
#pragma once

#include <functional>
#include <string>

namespace sys {

// Shows what is going on, in place of the previous such line, on a terminal. Empty text removes it.
void show_progress(const std::string& text);

inline constexpr int wrong_command_or_faulty_machine = 2;
inline constexpr int stopped_by_user = 130;

// Returns what `body` does, or one of those two after printing the error or `when_stopped`.
int exit_status_of(const std::function<int()>& body, const char* when_stopped = "");

// The same, for a body that may replace the process, and so must start no other to clean up.
int exit_status_without_cleanup(const std::function<int()>& body, const char* when_stopped = "");

}  // namespace sys
