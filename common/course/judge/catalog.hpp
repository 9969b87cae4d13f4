// The exercises and the toolchain, as CMake recorded them beside this program.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/course/judge/marking.hpp"
#include "common/support/toolchain/toolchain.hpp"

namespace tool {

using sys::Command;
using sys::Path;
using sys::operator+;

// The programs that hold an exercise's tests, and what an answer needs in order to meet them.
struct Judges {
  Path on_simulator = {};
  Path on_gpu = {};
  Path hidden_on_simulator = {};  // empty if it has no hidden tests
  Path hidden_on_gpu = {};
  Path runner = {};
  Path receivers = {};        // the object that calls the answer's functions
  Command test_objects = {};  // the exercise's own comes first
  Command hidden_objects = {};
  // The runner must be confined, and a hidden test's failure names only its case.
  bool is_for_class = false;
};

struct Exercise {
  std::string name;
  std::string chapter;
  std::string title;
  double points = 0;
  std::vector<std::string> checks;  // of hazards, technique and speed
  Judges judges;
  bool needs_whole_gpu = false;
  std::string architecture = {};  // such as "90a", if only one kind of card can run it
  std::size_t shared_kb = 0;      // what the contract lets a block use, if it says
  Marking marking = {};

  bool has(const std::string& check) const;
  Path file() const { return Path(chapter) / (name + ".cu"); }  // within a folder of answers
};

struct Toolchain : toolchain::Tools {
  Path gpu_probe;
  std::string nvcc_version;
  std::string architecture;  // used when there is no GPU, such as "75"
  std::string simulated_architecture;
  Command simulator_flags;   // for nvcc
  Command runner_libraries;  // for an answer
  Command simulator_libraries,
      gpu_libraries;          // for one that is linked with its tests, to be debugged
  Command program_libraries;  // for a program of the user's own, on the simulator
  Command timer_libraries;    // for one on a GPU
  Path cuda_include, cuda_libraries;
  Path objcopy = {};
  Command watched_functions = {};  // of the C library, whose calls go to the simulator
  Path programs_tool = {};         // carries out run, profile and exec
};

struct Catalog {
  Path root;
  Path build;
  Toolchain tools;
  std::vector<Exercise> exercises;
  Judges checkup_judges = {};  // of the test that `doctor` grades with

  std::map<std::string, std::string> left_out = {};  // chapters that are not ready, and why
  Path file = build / "catalog.json";
  Path work = root;    // has exercises/ and .workbook/; empty outside a student's folder
  Path cache = build;  // may be written to

  static Catalog load(const Path& build_folder, const Path& file = {});
  // The one beside the running program, unless an installed workbook has made one for this machine.
  static Catalog of_this_program();
  // Goes in front of the command that starts another of the workbook's programs.
  Command environment() const;

  // Each name is a chapter (ch02, 2, exercises/ch02/) or an exercise (vector_add, or its path).
  // None means all. An unknown one throws an error that lists the valid ones.
  std::vector<Exercise> select(const std::vector<std::string>& names) const;
  Exercise select_one(const std::string& name) const;

  // These throw outside a student's folder.
  Path student_folder() const { return in_work("exercises"); }
  Path in_work(const Path& name) const;
  bool is_student_folder(const Path& folder) const;

  Path chapter_folder(const Exercise& exercise) const {
    return root / "chapters" / exercise.chapter;
  }
  Path skeleton(const Exercise& exercise) const {
    return chapter_folder(exercise) / "skeleton" / exercise.file().filename();
  }
};

// The number in a chapter's name.
int chapter_number(const std::string& chapter);

}  // namespace tool
