#include "common/course/classroom/gradebook/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/course/classroom/gradebook/csv.hpp"
#include "common/course/judge/explain.hpp"
#include "common/support/excerpts.hpp"

namespace classes {
namespace {

std::string first_failure(const tool::Result& result) {
  const tool::Check* first = result.first_failure();
  return first == nullptr ? "" : first->message;
}

// Where the student's own ./workbook grade would say something else.
std::string what_differs_in_class(const Cell& cell, const tool::Result& result) {
  std::string text;
  const std::optional<tool::Result>& own = cell.mark.as_students_see;
  if (own && first_failure(*own) != first_failure(result))
    text += "  This case is from a hidden test, so your own workbook does not try it.\n";
  if (result.status_of(kind::answers) == tool::Status::failed && result.points > 0) {
    text += fmt::format(
        "  Your answer is right in the ordinary cases, so it keeps {:g}% of the points that it "
        "earns in them.\n",
        100 * cell.exercise.marking.edge_case_share);
  }
  return text;
}

// Empty if the grader's own words on the points are right.
std::string points_by_hand(const Row& row, const Cell& cell) {
  if (row.has_total_by_hand) return "part of the total that your instructor set";
  if (!cell.by_hand) return "";
  return tool::points_text(cell.by_hand->points, 0, cell.exercise.points) +
         ", set by your instructor";
}

// A total with a part missing would pass for a low grade.
std::string total_of(const Row& row, const Scale& scale) {
  if (row.status != graded)
    return "no total yet, which is not a zero. Your instructor will look at it.";
  std::string text = tool::points_text(row.points, row.ungraded_points, row.max_points) + ".";
  if (scale.left_out() > 0) {
    text +=
        fmt::format("\n{:g} points could not be graded for anyone, so the grade is out of {:g}.",
                    scale.left_out(), scale.out_of());
  }
  if (const double open = scale.still_open(row); open > 0)
    text += fmt::format("\n{:g} of your points could not be graded yet, and are not lost.", open);
  return text;
}

}  // namespace

std::string explanation(const tool::Catalog& catalog, const Path& answers, const Cell& cell,
                        std::uint64_t seed, const std::string& points) {
  const std::string head = cell.exercise.chapter + " " + cell.exercise.name;
  if (!cell.result) {
    return fmt::format("{}: {} ({})\n  {}\n", head, points.empty() ? "no grade yet" : points,
                       cell.problem.status, cell.problem.cause);
  }
  if (cell.result->status == tool::Status::not_started) {
    return fmt::format("{}: not started ({})\n  {} is {}.\n", head,
                       points.empty() ? tool::points_text(0, 0, cell.exercise.points) : points,
                       cell.exercise.file().string(),
                       exists(answers / cell.exercise.file()) ? "still the skeleton" : "missing");
  }
  // As the student's own workbook would put it, so that its commands work there.
  return tool::explain(catalog, cell.exercise, {catalog.student_folder(), seed}, *cell.result,
                       points) +
         what_differs_in_class(cell, *cell.result);
}

std::string name_and_id(const Student& student) {
  return shown(student.id.empty() ? student.name : student.name + " (" + student.id + ")");
}

std::string csv_heading(const std::vector<tool::Exercise>& exercises, bool has_course) {
  Command fields = Command{"student", "id", "late", "status"} + names_of(exercises) +
                   Command{"total", "ungraded", "out_of", "notes", "feedback"};
  if (has_course) fields = fields + Command{"before_penalty", "late_penalty"};
  return byte_order_mark + csv_row(fields);
}

std::string csv_line(const Row& row, bool has_course) {
  const Student& student = row.student;
  std::vector<std::string> fields{text_field(student.name), text_field(student.id),
                                  student.late ? (*student.late ? "yes" : "no") : "", row.status};
  for (const Cell& cell : row.cells) fields.push_back(number_field(cell.points()));
  fields.insert(
      fields.end(),
      {number_field(row.total()), number_field(row.ungraded_points), number_field(row.max_points),
       text_field(fmt::format("{}", fmt::join(row.notes + row.changes, "; "))),
       text_field("feedback/" + student.key + ".txt")});
  if (has_course) {
    for (const double points : {row.points + row.penalty, row.penalty})
      fields.push_back(row.total() ? number_field(points) : "");
  }
  return csv_row(fields);
}

std::string feedback(const tool::Catalog& catalog, const Gradebook& book, const Row& row,
                     const Scale& scale, std::uint64_t seed) {
  std::string text = fmt::format("{}: {}\n{}Graded with seed {}.\n", name_and_id(row.student),
                                 total_of(row, scale),
                                 row.student.late.value_or(false) ? "Handed in late. " : "", seed);
  for (const std::string& note : row.notes + row.changes) text += "Note: " + note + "\n";
  for (const Cell& cell : row.cells) {
    text += "\n" + explanation(catalog, book.answers(row.student.key), cell, seed,
                               points_by_hand(row, cell));
  }
  return sys::printable(text);
}

}  // namespace classes
