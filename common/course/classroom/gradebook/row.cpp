#include "common/course/classroom/gradebook/row.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/course/judge/answer.hpp"

namespace classes {
namespace {

using tool::Status;

Cell marked_cell(const tool::Exercise& exercise, const Mark& mark, const std::string& fingerprint) {
  if (mark.fingerprint != fingerprint) {
    return {
        exercise,
        {},
        {not_graded,
         "its Slurm task ended without a result (see work/task-*.log), or the run was stopped"}};
  }
  if (!mark.result)
    return {exercise, {}, {mark.is_in_doubt ? not_checked : not_graded, mark.fault}};
  // From the checks, so that new points need no new grading, and no result can award itself more.
  tool::Result result = *mark.result;
  tool::score(result, exercise);
  if (result.status == Status::not_checked) {
    const auto check = std::ranges::find(result.checks, kind::answers, &tool::Check::kind);
    return {
        exercise, {}, {not_checked, check == result.checks.end() ? "no test ran" : check->message}};
  }
  Cell cell{exercise, result, {}, mark};
  double points = 0;
  for (const tool::Share& share : cell.shares()) points += cell.earned(share);
  result.points = tool::rounded(points);
  cell.result = result;
  return cell;
}

// A note for each cause, naming the exercises unless it holds for them all.
std::vector<std::string> problem_notes(const std::vector<Cell>& cells) {
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const Cell& cell : cells) {
    if (!cell.points()) by_cause[cell.problem.cause].push_back(cell.exercise.name);
  }
  std::vector<std::string> notes;
  notes.reserve(by_cause.size());
  for (const auto& [cause, names] : by_cause) {
    notes.push_back(names.size() == cells.size()
                        ? cause
                        : fmt::format("{}: {}", fmt::join(names, ", "), cause));
  }
  return notes;
}

void add_cell(Row& row, const Cell& cell) {
  row.cells.push_back(cell);
  row.max_points += cell.exercise.points;
  row.points += cell.points().value_or(0);
  if (cell.by_hand) {
    row.changes.push_back(fmt::format("{} was set by hand to {:g}: {}", cell.exercise.name,
                                      cell.by_hand->points, cell.by_hand->reason));
  } else if (cell.result) {
    row.ungraded_points += cell.result->ungraded_points;
  } else {
    row.ungraded_points += cell.exercise.points;
    if (row.status == graded || cell.problem.status == not_graded) row.status = cell.problem.status;
  }
}

void adjust_total(Row& row, const Adjustments& adjustments) {
  if (const std::optional<HandMark>& total = adjustments.total) {
    row.status = graded;
    row.points = total->points;
    row.ungraded_points = 0;
    row.has_total_by_hand = true;
    row.changes.push_back(
        fmt::format("the total was set by hand to {:g}: {}", total->points, total->reason));
  } else if (adjustments.penalty > 0) {
    row.penalty = tool::rounded(row.points * adjustments.penalty);
    row.changes.push_back(fmt::format(
        "{}, so the total is reduced by {:g}%{}", adjustments.lateness, 100 * adjustments.penalty,
        row.total() ? fmt::format(", from {:g} to {:g}", row.points,
                                  tool::rounded(row.points - row.penalty))
                    : ""));
    row.points = tool::rounded(row.points - row.penalty);
  } else if (!adjustments.lateness.empty()) {
    row.changes.push_back(adjustments.lateness);
  }
}

}  // namespace

std::optional<double> Cell::points() const {
  if (by_hand) return by_hand->points;
  return result ? std::optional(result->points) : std::nullopt;
}

std::vector<tool::Share> Cell::shares() const {
  std::vector<tool::Share> all = tool::shares_of(result.value_or(tool::Result()), exercise);
  if (result && result->status != Status::not_started) return all;
  for (tool::Share& share : all) share.status = Status::failed;
  return all;
}

double Cell::earned(const tool::Share& share) const {
  if (share.status == Status::passed) return share.points;
  if (share.status != Status::failed || !mark.ordinary) return 0;
  const std::vector<tool::Share> ordinary = tool::shares_of(*mark.ordinary, exercise);
  const bool passes =
      std::ranges::find(ordinary, share.kind, &tool::Share::kind)->status == Status::passed;
  return passes ? share.points * exercise.marking.edge_case_share : 0;
}

Cell Cell::as_students_see() const {
  if (!mark.result) return *this;
  return marked_cell(exercise, {.result = mark.as_students_see.value_or(*mark.result)}, "");
}

double points_without_gpu(const tool::Exercise& exercise) {
  double points = 0;
  for (const tool::Share& share : tool::shares_of({}, exercise)) {
    points += share.kind == kind::speed ? 0 : share.points;
  }
  return tool::rounded(points);
}

bool is_current(const Marks& marks, const std::string& exercise, const std::string& fingerprint) {
  const auto mark = marks.find(exercise);
  return mark != marks.end() && mark->second.result && mark->second.fingerprint == fingerprint;
}

Row make_row(const tool::Catalog& catalog, const Gradebook& book,
             const std::vector<tool::Exercise>& exercises, const Student& student,
             const Intake& intake, const Adjustments& adjustments) {
  Marks marks = book.load(student.key);
  Row row{student};
  for (const tool::Exercise& exercise : exercises) {
    Cell cell{exercise};
    if (const auto problem = intake.problems.find(exercise.name);
        problem != intake.problems.end()) {
      cell.problem = problem->second;
    } else if (tool::is_started(catalog, exercise, book.answers(student.key))) {
      cell = marked_cell(exercise, marks[exercise.name], intake.fingerprint_for(exercise.name));
    } else {
      cell.result = {.name = exercise.name, .chapter = exercise.chapter};
    }
    if (adjustments.marks.contains(exercise.name))
      cell.by_hand = adjustments.marks.at(exercise.name);
    add_cell(row, cell);
  }
  adjust_total(row, adjustments);
  row.notes = problem_notes(row.cells);
  for (const std::string& note : intake.notes) {
    if (std::ranges::count(row.notes, note) == 0) row.notes.push_back(note);
  }
  for (std::string& note : row.notes) {
    std::ranges::replace(note, '\n', ' ');
    note = shown(note);
  }
  return row;
}

}  // namespace classes
