// The grading that a run has to do. It is the same here and under Slurm.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/gradebook.hpp"
#include "common/course/classroom/sandbox/sandbox.hpp"

namespace classes {

struct Job {
  std::string student;  // their key
  std::string fingerprint;
  std::vector<std::string> exercises;
  std::map<std::string, std::string> tests = {};  // as in an Intake
};

struct Plan {
  std::uint64_t seed = 0;
  int seconds_each = 0;  // for an exercise
  SandboxSettings sandbox;
  std::vector<Job> jobs = {};
  bool saves_memory = false;  // by running one compiler or test at a time
};

// Throws if this machine cannot grade. Otherwise there is one sandbox for each of its GPUs.
std::vector<Sandbox> open_sandboxes(const tool::Catalog& catalog, const SandboxSettings& settings);

// Grades `at_once` students at a time, and saves each one's marks as they come.
void grade_here(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                const std::vector<Sandbox>& sandboxes, int at_once);

// The same as a job array, which this waits for. An `at_once` of 0 leaves that to Slurm.
void grade_on_slurm(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                    int at_once, const sys::Command& sbatch_options);

// Cancels the array of an earlier run that was killed, if there is one.
void cancel_on_slurm(const Gradebook& book);

// One task of that array.
int task_command(const tool::Catalog& catalog, const Gradebook& book, std::size_t index);

}  // namespace classes
