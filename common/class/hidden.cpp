#include "common/class/hidden.hpp"

namespace classes {

bool has_hidden_tests(const tool::Exercise& exercise) {
  return without_hidden(exercise).test_objects != exercise.test_objects;
}

tool::Exercise without_hidden(tool::Exercise exercise) {
  // CMake keeps the objects of the target in HiddenTests.cmake here.
  const std::string folder = "/" + exercise.chapter + "_hidden.dir/";
  std::erase_if(exercise.test_objects, [&](const std::string& object) {
    return object.find(folder) != std::string::npos;
  });
  return exercise;
}

}  // namespace classes
