// How the test program was started, and how the present test is to be run.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/topics/topics.hpp"

namespace grading {

struct Options {
  std::uint64_t seed = 0;
  std::string report_file;
  std::string coverage_file;
  bool sanitized = false;
  bool debugging = false;
  bool large_card = false;
  bool sm_75 = false;
  bool unoptimised = false;
  std::map<std::string, std::uint64_t> chosen;  // by the student, for `workbook run`

  std::string kind = kind::answers;  // these follow the present test's tags
  bool as_graph = false;
  bool is_large = false;
  std::uint64_t most_work = 600'000'000;  // for one call on the simulator
};

Options& options();

// A number that the student may set for `workbook run`.
struct Choice {
  std::string name;
  std::uint64_t usual;
  std::uint64_t least = 0;
  std::uint64_t most = std::uint64_t{1} << 30;
  std::string alias = {};  // another name for it
};

// The value of each choice, in order. Stops the test if the student gave an unknown or invalid one.
std::vector<std::size_t> choose(const std::vector<Choice>& choices);

}  // namespace grading
