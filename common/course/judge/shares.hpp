// An exercise's points, check by check.
#pragma once

#include <string>
#include <vector>

#include "common/course/judge/result.hpp"

namespace tool {

struct Share {
  std::string kind;
  double points = 0;
  Status status = Status::failed;  // passed is earned, and not_checked is neither earned nor lost
};

// One for the answers, and one for each further check that the exercise has.
std::vector<Share> shares_of(const Result& result, const Exercise& exercise);

double points_with(Status status, const std::vector<Share>& shares);

// Without the error that adding fractions leaves in the last digits.
double rounded(double points);

}  // namespace tool
