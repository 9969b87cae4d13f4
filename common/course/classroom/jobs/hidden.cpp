#include "common/course/classroom/jobs/hidden.hpp"

#include <algorithm>

namespace classes {
namespace {

// CMake puts an object at the same path within its own folder as the source has in the workbook.
bool is_hidden(const std::string& object) {
  return sys::Path(object).parent_path().filename() == "hidden";
}

}  // namespace

bool has_hidden_tests(const tool::Exercise& exercise) {
  return std::ranges::any_of(exercise.test_objects, [](const std::string& object) {
    return is_hidden(object) && object.ends_with("_test.cpp.o");
  });
}

tool::Exercise without_hidden(tool::Exercise exercise) {
  std::erase_if(exercise.test_objects, is_hidden);
  return exercise;
}

}  // namespace classes
