#include "common/course/judge/result.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tool {

using Json = nlohmann::ordered_json;

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::not_checked, "not_checked"},
                                      {Status::passed, "passed"},
                                      {Status::failed, "failed"},
                                      {Status::not_started, "not_started"}})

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

// Whole points are written as whole numbers.
Json number(double value) {
  return value == std::floor(value) ? Json(static_cast<long>(value)) : Json(value);
}

Json check_json(const Check& check) {
  Json json{
      {"kind", check.kind}, {"on", check.on}, {"status", check.status}, {"message", check.message}};
  if (check.status != Status::failed) return json;
  json["topic"] = check.topic;
  json["locations"] = check.locations;
  return json;
}

Check check_from(const Json& json) {
  Check check{json.at("kind"), json.at("on"), json.at("status"), json.at("message"),
              json.value("topic", "")};
  for (const Json& location : json.value("locations", Json::array())) {
    check.locations.push_back({location.at("file"), location.at("line"), location.at("code")});
  }
  return check;
}

}  // namespace

Status Result::status_of(const std::string& kind) const {
  for (const Status wanted : {Status::failed, Status::passed}) {
    const auto matches = [&](const Check& check) {
      return check.kind == kind && check.status == wanted;
    };
    if (std::ranges::any_of(checks, matches)) return wanted;
  }
  return Status::not_checked;
}

const Check* Result::first_failure() const {
  const auto first = std::ranges::find(checks, Status::failed, &Check::status);
  return first == checks.end() ? nullptr : &*first;
}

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

void score(Result& result, const Exercise& exercise) {
  result.status =
      result.first_failure() != nullptr ? Status::failed : result.status_of(kind::answers);
  result.max_points = exercise.points;
  const std::vector<Share> shares = shares_of(result, exercise);
  result.points = points_with(Status::passed, shares);
  result.ungraded_points = points_with(Status::not_checked, shares);
}

std::string to_string(Status status) { return Json(status); }

void to_json(Json& json, const Location& location) {
  json = {{"file", location.file}, {"line", location.line}, {"code", location.code}};
}

void to_json(Json& json, const Result& result) {
  json = {{"name", result.name},
          {"chapter", result.chapter},
          {"status", result.status},
          {"points", number(result.points)},
          {"ungraded_points", number(result.ungraded_points)},
          {"max_points", number(result.max_points)},
          {"checks", Json::array()},
          {"explanation", result.explanation},
          {"sources", result.sources}};
  for (const Check& check : result.checks) json["checks"].push_back(check_json(check));
}

void from_json(const Json& json, Result& result) {
  result = {json.at("name"),   json.at("chapter"),         json.at("status"),
            json.at("points"), json.at("ungraded_points"), json.at("max_points")};
  for (const Json& check : json.at("checks")) result.checks.push_back(check_from(check));
  json.at("explanation").get_to(result.explanation);
  json.at("sources").get_to(result.sources);
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tool
