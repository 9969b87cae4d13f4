// One student's grades, put together from their submission and their marks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/adjustments.hpp"
#include "common/course/classroom/gradebook/gradebook.hpp"
#include "common/course/classroom/intake/intake.hpp"
#include "common/course/judge/result.hpp"

namespace classes {

constexpr const char* graded = "graded";
constexpr const char* not_graded = "not graded";  // the machine's doing, and worth another run
constexpr const char* not_checked = "not checked";

struct Cell {
  tool::Exercise exercise;
  std::optional<tool::Result> result = {};  // with the points as they are set today
  Problem problem = {};                     // in place of a result
  Mark mark = {};                           // as it is stored
  std::optional<HandMark> by_hand = {};

  // The hand-set mark if there is one, and otherwise the result's points.
  std::optional<double> points() const;

  // All are lost if nothing could be graded.
  std::vector<tool::Share> shares() const;

  // With the part marks, if the answer is wrong only at an edge case.
  double earned(const tool::Share& share) const;

  // What it would be with no hidden tests and no part marks, as in the student's own workbook.
  Cell as_students_see() const;
};

double points_without_gpu(const tool::Exercise& exercise);

struct Row {
  Student student;
  std::vector<Cell> cells = {};
  std::string status = graded;  // or that of its first problem
  std::vector<std::string> notes = {};
  double points = 0;  // after the penalty
  double ungraded_points = 0;
  double max_points = 0;
  double penalty = 0;  // in points
  bool has_total_by_hand = false;
  std::vector<std::string> changes = {};  // a note on each thing that the course file did

  // None if a part is missing, since the rest would look like a low grade.
  std::optional<double> total() const {
    return status == graded ? std::optional(points) : std::nullopt;
  }
};

// Whether the mark is a grade of the files that have this fingerprint.
bool is_current(const Marks& marks, const std::string& exercise, const std::string& fingerprint);

Row make_row(const tool::Catalog& catalog, const Gradebook& book,
             const std::vector<tool::Exercise>& exercises, const Student& student,
             const Intake& intake, const Adjustments& adjustments = {});

}  // namespace classes
