// Lets a test say which of its work is the student's. These do nothing unless it is being profiled.
#pragma once

#include "common/simulator/include/profile_records.hpp"

namespace profile {

// The least that any answer must do. An operation is one instruction of one thread, such as a
// multiply-add.
struct Minimum {
  double bytes = 0;
  double operations = 0;
};

void begin_call(const std::string& description, const Minimum& minimum,
                const std::vector<Bar>& bars);
void end_call();

}  // namespace profile
