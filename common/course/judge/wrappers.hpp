// Tells a small function that only wraps an access or a call from one that does work of its own.
#pragma once

#include <string_view>

namespace tool {

// Whether the innermost function or lambda around that line has only a few statements.
bool is_in_wrapper(std::string_view source, int line);

}  // namespace tool
