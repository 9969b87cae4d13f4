#include "common/course/classroom/gradebook/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "common/course/judge/explain.hpp"
#include "common/support/excerpts.hpp"

namespace classes {
namespace {

std::string text_field(const std::string& raw) {
  const std::string text = shown(raw);
  if (text.empty()) return "";
  // A spreadsheet would run these as formulas, quoted or not.
  const bool is_formula = sys::trimmed(text).find_first_of("=+-@") == 0;
  return fmt::format("\"{}{}\"", is_formula ? "'" : "",
                     boost::replace_all_copy(text, "\"", "\"\""));
}

std::string number_field(double points) { return fmt::format("{:g}", points); }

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
    text +=
        fmt::format("  It is right in ordinary cases, so it keeps {:g}% of what it earns there.\n",
                    100 * cell.exercise.marking.edge_case_share);
  }
  return text;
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

std::string csv_heading(const std::vector<tool::Exercise>& exercises) {
  // Excel reads UTF-8 only after a byte-order mark.
  std::string text = "\xef\xbb\xbfstudent,id,late,status";
  for (const tool::Exercise& exercise : exercises) text += "," + exercise.name;
  return text + ",total,ungraded,out_of,notes,feedback\r\n";
}

std::string csv_line(const Row& row) {
  const Student& student = row.student;
  std::vector<std::string> fields{text_field(student.name), text_field(student.id),
                                  student.late ? (*student.late ? "yes" : "no") : "", row.status};
  for (const Cell& cell : row.cells) {
    fields.push_back(cell.result ? number_field(cell.result->points) : "");
  }
  // A total with a part missing would pass for a low grade.
  fields.insert(fields.end(), {row.status == graded ? number_field(row.points) : "",
                               number_field(row.ungraded_points), number_field(row.max_points),
                               text_field(fmt::format("{}", fmt::join(row.notes, "; "))),
                               text_field("feedback/" + student.key + ".txt")});
  return fmt::format("{}\r\n", fmt::join(fields, ","));
}

std::string feedback(const tool::Catalog& catalog, const Gradebook& book, const Row& row,
                     const Scale& scale, std::uint64_t seed) {
  std::string text = fmt::format("{}: {}\n{}Graded with seed {}.\n", name_and_id(row.student),
                                 total_of(row, scale),
                                 row.student.late.value_or(false) ? "Handed in late. " : "", seed);
  for (const std::string& note : row.notes) text += "Note: " + note + "\n";
  for (const Cell& cell : row.cells) {
    text += "\n" + explanation(catalog, book.answers(row.student.key), cell, seed);
  }
  return sys::printable(text);
}

}  // namespace classes
