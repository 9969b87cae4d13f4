#include "common/cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "common/course/judge/answer.hpp"

namespace tool {
namespace {

using Json = nlohmann::ordered_json;
constexpr int progress_format = 1;

Path progress_file(const Catalog& catalog, const Exercise& exercise) {
  return catalog.in_work(".workbook") / "progress" / (exercise.name + ".json");
}

}  // namespace

Progress load_progress(const Catalog& catalog, const Exercise& exercise) {
  const Path file = progress_file(catalog, exercise);
  if (!exists(file)) return {};
  try {
    const Json json = Json::parse(sys::read_file(file));
    if (json.at("format") != progress_format) {
      throw std::runtime_error(
          fmt::format("{} has format {}, and this workbook reads format {}; update the workbook",
                      display_path(file), json.at("format").dump(), progress_format));
    }
    Progress progress{std::nullopt, json.at("hints_seen")};
    if (!json.at("result").is_null()) progress.result = json.at("result").get<Result>();
    return progress;
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{} is damaged; delete it and grade {} again ({})",
                                         display_path(file), exercise.name, error.what()));
  }
}

void save_progress(const Catalog& catalog, const Exercise& exercise, const Progress& progress) {
  const Json json{{"format", progress_format},
                  {"hints_seen", progress.hints_seen},
                  {"result", progress.result ? Json(*progress.result) : Json()}};
  sys::write_file(progress_file(catalog, exercise), json_text(json));
}

void remember(const Catalog& catalog, const Exercise& exercise, const Result& result) {
  save_progress(catalog, exercise, {result, load_progress(catalog, exercise).hints_seen});
}

std::optional<Result> current_result(const Catalog& catalog, const Exercise& exercise) {
  std::optional<Result> result = load_progress(catalog, exercise).result;
  const auto unchanged = [&](const auto& source) {
    return checksum(catalog.student_folder() / source.first) == source.second;
  };
  if (result && !std::ranges::all_of(result->sources, unchanged)) result.reset();
  return result;
}

std::optional<Exercise> next_exercise(const Catalog& catalog,
                                      const std::vector<Exercise>& exercises) {
  for (const Exercise& exercise : exercises) {
    const std::optional<Result> result = current_result(catalog, exercise);
    if (!result || result->status != Status::passed) return exercise;
  }
  return std::nullopt;
}

}  // namespace tool
