#include <nlohmann/json.hpp>

#include "common/cli/profile/files.hpp"
#include "common/course/judge/lessons.hpp"

namespace tool {
namespace {

using Json = nlohmann::ordered_json;

constexpr int profile_format = 1;

Json json_of(const Catalog& catalog, const Profile& report, const ProfiledLaunch& launch) {
  Json json{{"kernel", launch.operation.name},
            {"estimated_seconds", nullptr},
            {"limit", nullptr},
            {"grid", launch.operation.grid},
            {"block", launch.operation.block}};
  if (launch.measured_seconds > 0) json["measured_seconds"] = launch.measured_seconds;
  if (!launch.analysis) return json;
  const Analysis& analysis = *launch.analysis;
  json["estimated_seconds"] = analysis.estimate.seconds;
  json["limit"] = analysis.limit;
  json["limit_kind"] = name_of(analysis.estimate.limit);
  json["costliest_line"] = analysis.lines.empty() ? Json() : Json(analysis.lines[0].location);
  json["advice"] = Json::array();
  for (const profile::Advice& advice : analysis.advice) {
    json["advice"].push_back({{"topic", advice.name},
                              {"text", advice.text},
                              {"speed_up", advice.speed_up},
                              {"location", analysis.lines[advice.line].location},
                              {"read", first_section_on(catalog, advice.name)}});
  }
  for (const Metric& metric : metrics_of(*report.gpu, launch))
    json["metrics"][metric.name] = metric.value;
  json["sampling"] = sampling_note(launch);
  return json;
}

}  // namespace

std::string profile_json(const Catalog& catalog, const Profile& report) {
  Json launches = Json::array();
  for (const ProfiledCall& call : report.calls) {
    for (const ProfiledLaunch& launch : call.launches) {
      launches.push_back(json_of(catalog, report, launch));
      if (!call.description.empty()) launches.back()["case"] = call.description;
    }
  }
  return json_text({{"format", profile_format},
                    {"card", report.gpu->name},
                    {"card_was_measured", report.gpu->is_measured},
                    {"measured_on", report.measured_on.empty() ? Json() : Json(report.measured_on)},
                    {"launches", launches}});
}

}  // namespace tool
