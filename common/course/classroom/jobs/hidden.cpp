#include "common/course/classroom/jobs/hidden.hpp"

namespace classes {

bool has_hidden_tests(const tool::Exercise& exercise) {
  return !exercise.judges.hidden_on_simulator.empty();
}

tool::Exercise without_hidden(tool::Exercise exercise) {
  exercise.judges.hidden_on_simulator = exercise.judges.hidden_on_gpu = "";
  return exercise;
}

}  // namespace classes
