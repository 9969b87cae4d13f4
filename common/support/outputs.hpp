// The rule for every file that a command is asked to write: it may replace only an earlier output
// of the same kind.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/support/files.hpp"

namespace sys {

using Recogniser = std::function<bool(const Path&)>;

struct Output {
  Path path;         // empty if this output was not asked for
  std::string kind;  // "profile page", say
  Recogniser is_earlier;
};

// Call this before doing the work. Throws if two outputs have one path, or if an output would
// replace anything but an earlier output of its kind. An empty file or a device has nothing to
// lose, and is allowed.
void check_outputs(const std::vector<Output>& outputs);

// Recognises a JSON object that has all these keys.
Recogniser json_with(const std::vector<std::string>& keys);

// Recognises a file that contains all these texts.
Recogniser text_with(const std::vector<std::string>& texts);

}  // namespace sys
