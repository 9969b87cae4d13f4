// A student with programs of their own, in a folder outside the workbook.
#pragma once

#include "tests/commands/student.hpp"

class Learner : public Student {
 public:
  void write(const std::string& name, const std::string& text) const {
    sys::write_file(folder / name, text);
  }

  // The script runs in that folder, where `run` stands for `workbook run`.
  sys::Outcome script(const std::string& text) const {
    return shell(
        "export workbook=$PWD/build/workbook; run() { \"$workbook\" run \"$@\"; }\n"
        "cd ../my* && " +
        text);
  }

  sys::Outcome run(const std::string& source) const {
    write("main.cu", "#include <cassert>\n#include <cstdio>\n" + source);
    return script("run main.cu --seed 1");
  }

  const sys::Path folder = scratch / "my $(own) programs";
};
