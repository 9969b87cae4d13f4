// A new student's workbook in a scratch folder, which shares this one's build.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/course/judge/catalog.hpp"

using Catch::Matchers::ContainsSubstring;

class Student {
 public:
  Student();

  sys::Outcome workbook(const sys::Command& arguments) const;

  // Runs a shell script in the workbook's root.
  sys::Outcome shell(const std::string& script) const;

  // Makes the file count as started, and changes nothing else.
  void touch(const tool::Exercise& exercise) const;

  // The reference solution. Skips the test in a handout, which has none.
  sys::Path solution(const tool::Exercise& exercise) const;

  sys::Path file(const tool::Exercise& exercise) const {
    return root / "exercises" / exercise.file();
  }

  const tool::Catalog catalog = tool::Catalog::load(BUILD_FOLDER);
  const tool::Exercise first = catalog.exercises.at(0);
  const tool::Exercise second = catalog.exercises.at(1);
  const sys::ScratchFolder scratch;
  const sys::Path root = scratch / "a student's $copy";
};
