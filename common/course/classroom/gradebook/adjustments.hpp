// What the course file changes for one student in one assignment.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/course/classroom/intake/intake.hpp"

namespace classes {

struct HandMark {
  double points = 0;
  std::string reason;
};

struct Adjustments {
  double penalty = 0;                          // a share of the points that were earned
  std::string lateness = {};                   // such as "2 days late"
  std::map<std::string, HandMark> marks = {};  // by exercise
  std::optional<HandMark> total = {};          // which no penalty reduces
  ChosenFiles files = {};
};

}  // namespace classes
