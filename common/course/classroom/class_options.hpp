// What ./workbook class is asked to do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/course_sheet.hpp"
#include "common/course/classroom/sandbox/sandbox.hpp"

namespace classes {

struct ClassOptions {
  Path submissions;
  Path out;
  std::vector<std::string> what = {};
  std::optional<std::uint64_t> seed = {};
  int jobs = 0;  // 0 is the default
  int seconds_each = 900;
  bool regrade = false;
  bool slurm = false;
  sys::Command sbatch_options = {};
  std::string encoding = {};
  SandboxSettings sandbox = {};
  SheetOptions sheet = {};
  Path course = {};

  // These come from the course file.
  std::string title = {};
  Path term = {};  // the folder that holds `out` and those of the other assignments
};

}  // namespace classes
