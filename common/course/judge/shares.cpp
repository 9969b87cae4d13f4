#include "common/course/judge/shares.hpp"

#include <cmath>

namespace tool {
namespace {

Status standing(const Result& result, const Exercise& exercise, const std::string& kind) {
  if (result.status_of(kind::build) == Status::failed) return Status::failed;
  const Status answers = result.status_of(kind::answers);
  if (answers != Status::passed) return answers;
  const Status own = result.status_of(kind);
  // Speed that comes from leaving out a guard or a barrier is not worth having.
  const bool needs_hazards = kind == kind::speed && exercise.has(kind::hazards);
  const Status hazards = needs_hazards ? result.status_of(kind::hazards) : Status::passed;
  return own == Status::failed || hazards == Status::passed ? own : hazards;
}

}  // namespace

std::vector<Share> shares_of(const Result& result, const Exercise& exercise) {
  double all_weights = 0;
  for (const auto& [kind, weight] : exercise.marking.weights) all_weights += weight;
  // The answers keep the share of any check that the exercise lacks.
  std::vector<Share> shares{
      {kind::answers, exercise.points, standing(result, exercise, kind::answers)}};
  for (const std::string& kind : exercise.checks) {
    const double points = exercise.points * exercise.marking.weights.at(kind) / all_weights;
    shares.front().points -= points;
    shares.push_back({kind, points, standing(result, exercise, kind)});
  }
  return shares;
}

double points_with(Status status, const std::vector<Share>& shares) {
  double points = 0;
  for (const Share& share : shares) points += share.status == status ? share.points : 0;
  return rounded(points);
}

double rounded(double points) { return std::round(points * 1e6) / 1e6; }

}  // namespace tool
