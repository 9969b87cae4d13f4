#include "common/course/classroom/gradebook/scale.hpp"

#include <fmt/format.h>

namespace classes {

void Scale::add(const Row& row) {
  for (const Cell& cell : row.cells) {
    used_gpu_ = used_gpu_ || !cell.mark.gpu.empty();
    const tool::Result result = cell.result.value_or(tool::Result());
    for (const tool::Share& share : cell.shares()) {
      Part& part = parts_[{cell.exercise.name, share.kind}];
      part.points = share.points;
      if (share.status == tool::Status::not_checked) {
        part.was_missed = true;
      } else if (result.status_of(share.kind) != tool::Status::not_checked) {
        part.was_checked = true;
      }
    }
  }
}

// A check that nobody reached, because every answer was wrong or missing, could have been graded.
bool Scale::counts(const Key& key) const {
  const Part& part = parts_.at(key);
  const bool was_impossible = part.was_missed || (key.second == kind::speed && !used_gpu_);
  return part.was_checked || !was_impossible;
}

double Scale::points_where_counted_is(bool counted) const {
  double points = 0;
  for (const auto& [key, part] : parts_) points += counts(key) == counted ? part.points : 0;
  return tool::rounded(points);
}

double Scale::out_of() const { return points_where_counted_is(true); }
double Scale::left_out() const { return points_where_counted_is(false); }

double Scale::out_of(const std::string& exercise) const {
  double points = 0;
  for (const auto& [key, part] : parts_)
    points += key.first == exercise && counts(key) ? part.points : 0;
  return tool::rounded(points);
}

std::vector<std::string> Scale::marks_above_full(const Row& row) const {
  std::vector<std::string> notes;
  const auto check = [&](const std::string& what, double points, double full) {
    if (points <= full) return;
    notes.push_back(
        fmt::format("{} is above a full score of {:g}, so it is extra credit", what, full));
  };
  for (const Cell& cell : row.cells) {
    if (cell.by_hand) check(cell.exercise.name, cell.by_hand->points, out_of(cell.exercise.name));
  }
  if (row.has_total_by_hand) check("the total", row.points, out_of());
  return notes;
}

double Scale::still_open(const Row& row) const {
  double points = 0;
  for (const Cell& cell : row.cells) {
    if (cell.by_hand || row.has_total_by_hand) continue;
    for (const tool::Share& share : cell.shares()) {
      if (share.status == tool::Status::not_checked && counts({cell.exercise.name, share.kind}))
        points += share.points;
    }
  }
  return tool::rounded(points);
}

}  // namespace classes
