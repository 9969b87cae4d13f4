// The tests under tests/chNN/hidden/, which students are not given.
#pragma once

#include "common/course/judge/catalog.hpp"

namespace classes {

bool has_hidden_tests(const tool::Exercise& exercise);

// The exercise as it is in a handout.
tool::Exercise without_hidden(tool::Exercise exercise);

}  // namespace classes
