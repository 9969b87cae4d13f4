// ./workbook class: from a download to a folder of grades.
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
};

// Returns 0 if everyone has a grade, 1 if a submission needs a person, and 2 if the machine failed.
int class_command(const tool::Catalog& catalog, const ClassOptions& options);

// Only those chapters, so that a draft of another cannot get in the way.
void build_for_class(const std::vector<tool::Exercise>& exercises);

}  // namespace classes
