// A few lines of what a program printed, made safe for a terminal.
#pragma once

#include <string>
#include <vector>

#include "common/support/process.hpp"

namespace sys {

// The text without the control characters that could take over a terminal.
std::string printable(std::string text);

// The lines that are not empty, each cut to a length that can be shown.
std::vector<std::string> short_lines(const std::string& output);

std::string first_lines(const std::string& output, std::size_t count);
std::string last_lines(const std::string& output, std::size_t count);

// "is still running after 9 seconds", say. Nothing if the program ended by itself.
std::string limit_passed(const Outcome& outcome, const Limits& limits = {});

}  // namespace sys
