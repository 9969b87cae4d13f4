// Runs a judge on an answer, and turns the events that it reports into checks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/course/judge/answer.hpp"
#include "common/simulator/include/config.hpp"

namespace tool {

// The words that start a program with this configuration.
Command environment_for(const sim::Config& config);

struct TestRun {
  std::string on;                  // simulator or gpu
  Path program;                    // the answer, as build_answer() has linked it
  Command stages;                  // Catch2 filters, run one after the other
  std::vector<std::string> kinds;  // the checks that these tests make
  std::uint64_t seed = 0;
  Command options = {};
  Command wrapper = {};  // such as compute-sanitizer and its options
  sim::Config simulator = {};
  std::string name = {};  // tells its files from those of other runs at the same time

  std::stop_token stop = {};
  bool is_hidden = false;
  bool is_debugged = false;  // the program has the tests in it

  Command command(const Exercise& exercise) const;
};

// One check for each kind, failures first. Hidden tests run last, in processes of their own.
std::vector<Check> run_tests(const TestRun& run, const Answer& answer);

// The same, for a program that has already ended with `outcome`.
std::vector<Check> read_report(const TestRun& run, const Answer& answer,
                               const sys::Outcome& outcome);

}  // namespace tool
