// What a class's grades are written as: a spreadsheet, feedback for each student, and a summary.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/scale.hpp"

namespace classes {

// A course file adds two columns at the end.
std::string csv_heading(const std::vector<tool::Exercise>& exercises, bool has_course = false);
std::string csv_line(const Row& row, bool has_course = false);

// What the student is told of one exercise. `answers` is the folder that was graded.
// `points` replaces the words on its points, if it is not empty.
std::string explanation(const tool::Catalog& catalog, const Path& answers, const Cell& cell,
                        std::uint64_t seed, const std::string& points = "");

std::string feedback(const tool::Catalog& catalog, const Gradebook& book, const Row& row,
                     const Scale& scale, std::uint64_t seed);

// "Ada Lovelace (1815)".
std::string name_and_id(const Student& student);

// Counts as the rows go by, and keeps none of them.
class Summary {
 public:
  void add(const Row& row, const Scale& scale);
  std::string text(std::uint64_t seed, const Scale& scale) const;

 private:
  struct Tally {
    std::map<tool::Status, int> statuses;
    int blank = 0;
    double points = 0;
  };
  struct Failure {
    int students = 0;
    std::string example;
  };

  std::string exercise_table(const Scale& scale) const;
  std::string common_failures() const;

  int students_ = 0;
  std::vector<std::pair<tool::Exercise, Tally>> tallies_;
  std::map<std::string, Failure> failures_;
  std::map<std::string, int> gpus_;
  std::string attention_;
  std::string changes_;
};

}  // namespace classes
