#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "common/course/classroom/gradebook/reports.hpp"
#include "common/support/excerpts.hpp"

namespace classes {

using tool::Status;

void Summary::add(const Row& row, const Scale& scale) {
  ++students_;
  tallies_.resize(row.cells.size());
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const Cell& cell = row.cells[i];
    auto& [exercise, tally] = tallies_[i];
    exercise = cell.exercise;
    tally.blank += cell.points() ? 0 : 1;
    tally.points += cell.points().value_or(0);
    if (!cell.result) continue;
    ++tally.statuses[cell.result->status];
    if (cell.result->status != Status::not_started) ++gpus_[cell.mark.gpu];
    const tool::Check* first = cell.result->first_failure();
    if (first == nullptr) continue;
    Failure& failure =
        failures_[shown(fmt::format("{}: {} ({})", exercise.name, first->kind, first->topic))];
    if (failure.students++ == 0) failure.example = sys::first_lines(first->message, 1);
  }
  if (!row.changes.empty())
    changes_ += fmt::format("  {}: {}\n", name_and_id(row.student), fmt::join(row.changes, "; "));
  if (const std::vector<std::string> notes = row.notes + scale.marks_above_full(row);
      !notes.empty()) {
    attention_ +=
        fmt::format("  {}: {}. {}\n", name_and_id(row.student), row.status, fmt::join(notes, "; "));
  }
}

std::string Summary::exercise_table(const Scale& scale) const {
  constexpr const char* line = "  {:<20}{:>8}{:>8}{:>13}{:>10}   {}\n";
  std::string text = fmt::format(line, "", "passed", "failed", "not started", "no grade", "mean");
  for (auto [exercise, tally] : tallies_) {
    const int count = students_ - tally.blank;
    text += fmt::format(
        line, exercise.name, tally.statuses[Status::passed], tally.statuses[Status::failed],
        tally.statuses[Status::not_started], tally.blank,
        count == 0
            ? ""
            : fmt::format("{:.1f} of {:g}", tally.points / count, scale.out_of(exercise.name)));
  }
  return text;
}

std::string Summary::common_failures() const {
  std::vector<std::pair<std::string, Failure>> ranked(failures_.begin(), failures_.end());
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const auto& each) { return each.second.students; });
  std::string text;
  for (const auto& [name, failure] : ranked | std::views::take(10)) {
    text += fmt::format("  {:>3}  {}\n       For example: {}\n", failure.students, name,
                        failure.example);
  }
  return text;
}

std::string Summary::text(std::uint64_t seed, const Scale& scale) const {
  std::string text = fmt::format("Students: {}. Seed: {}.\n", students_, seed);
  for (const auto& [gpu, count] : gpus_) {
    text += fmt::format("Answers graded on the simulator {}: {}.\n",
                        gpu.empty() ? "only" : "and on " + gpu, count);
  }
  text += "\n" + exercise_table(scale);
  if (!failures_.empty())
    text += "\nThe most common failures, with the number of students:\n" + common_failures();
  if (!changes_.empty()) text += "\nFrom the course file:\n" + changes_;
  if (!attention_.empty()) text += "\nTo look at:\n" + attention_;
  return text;
}

}  // namespace classes
