// What came of grading one exercise of one student: a result, or a fault in its place.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/course/judge/result.hpp"

namespace classes {

struct Mark {
  std::string fingerprint = {};  // of the answers, the tests and the seed
  std::string gpu = {};
  std::optional<tool::Result> result = {};
  std::string fault = {};
  std::optional<tool::Result> as_students_see = {};  // if hidden tests may have changed the result
  std::optional<tool::Result> ordinary = {};         // if it is wrong: without the edge cases
  bool is_in_doubt = false;                          // there is a fault, but the machine is sound
};

using Marks = std::map<std::string, Mark>;  // by exercise

void to_json(nlohmann::ordered_json& json, const Mark& mark);
void from_json(const nlohmann::ordered_json& json, Mark& mark);

}  // namespace classes
