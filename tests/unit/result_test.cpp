#include "common/course/judge/result.hpp"

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>
#include <tuple>

using namespace tool;
using enum Status;

namespace {

// The status, the points and the ungraded points of a 10-point exercise.
std::tuple<Status, double, double> scored(
    const std::vector<std::pair<std::string, Status>>& checks) {
  Exercise exercise{"name", "ch09", "title", 10, {}, {}, {}};
  Result result{"name", "ch09"};
  for (const auto& [kind, status] : checks) {
    result.checks.push_back({kind, "simulator", status});
    if (kind != "answers" && kind != "build") exercise.checks.push_back(kind);
  }
  score(result, exercise);
  return {result.status, result.points, result.ungraded_points};
}

auto all_four(Status answers, Status hazards, Status technique, Status speed) {
  return scored(
      {{"answers", answers}, {"hazards", hazards}, {"technique", technique}, {"speed", speed}});
}

}  // namespace

TEST_CASE("answers carry two fifths of the points, and each other check one") {
  CHECK(all_four(passed, passed, passed, passed) == std::tuple(passed, 10, 0));
  CHECK(all_four(passed, passed, passed, not_checked) == std::tuple(passed, 8, 2));
  CHECK(all_four(passed, passed, failed, passed) == std::tuple(failed, 8, 0));
  CHECK(scored({{"answers", passed}, {"hazards", failed}}) == std::tuple(failed, 8, 0));
}

TEST_CASE("speed counts only if hazards pass") {
  CHECK(all_four(passed, failed, passed, passed) == std::tuple(failed, 6, 0));
}

TEST_CASE("a wrong answer or a failed build earns nothing") {
  CHECK(all_four(failed, passed, passed, passed) == std::tuple(failed, 0, 0));
  CHECK(scored({{"build", failed}}) == std::tuple(failed, 0, 0));
  CHECK(scored({{"answers", passed}, {"answers", failed}}) == std::tuple(failed, 0, 0));
}

TEST_CASE("answers that were checked nowhere are no pass") {
  CHECK(scored({{"build", passed}, {"answers", not_checked}}) == std::tuple(not_checked, 0, 10));
}

TEST_CASE("a result survives being stored") {
  const Result result{"name",
                      "ch09",
                      failed,
                      6,
                      2.5,
                      10,
                      {{"hazards", "gpu", failed, "é \"", "leak", {{"a.cu", 3, "code"}}}},
                      "text",
                      {{"ch09/name.cu", 7}}};
  const std::string text = json_text(result);
  CHECK(json_text(nlohmann::ordered_json::parse(text).get<Result>()) == text);
}
