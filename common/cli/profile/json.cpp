#include <nlohmann/json.hpp>

#include "common/cli/profile/files.hpp"
#include "common/course/judge/lessons.hpp"
#include "common/course/judge/profile/bars.hpp"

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
    json["advice"].push_back({{"topic", advice.topic},
                              {"change", advice.change},
                              {"text", advice.text},
                              {"speed_up", advice.speed_up},
                              {"next_limit_kind", name_of(advice.next_limit)},
                              {"location", analysis.lines[advice.line].location},
                              {"read", first_section_on(catalog, advice.topic)}});
  }
  for (const Metric& metric : metrics_of(*report.gpu, launch))
    json["metrics"][metric.name] = metric.value;
  for (const profile::Track& track : analysis.measurement.timeline.tracks)
    json["timeline"].push_back(
        {{"name", track.name}, {"working", track.working}, {"waiting", track.waiting}});
  json["sampling"] = sampling_note(launch);
  json["uncertainty"] = analysis.measurement.uncertainty;
  json["dram_bytes"] = analysis.workload.counts.dram_bytes;
  if (launch.earlier) json["earlier_seconds"] = launch.earlier->seconds;
  return json;
}

Json json_of(const Profile& report, const ProfiledCall& call) {
  Json bars = Json::array();
  for (const profile::Bar& bar : call.bars) {
    bars.push_back(
        {{"rival", bar.rival},
         {"share", bar.share},
         {"allowed_seconds", bar.rival_seconds > 0 ? Json(bar.rival_seconds / bar.share) : Json()},
         {"outlook", name_of(outlook_for(report, call, bar))}});
  }
  return {{"case", call.description}, {"estimated_seconds", call.seconds}, {"bars", bars}};
}

}  // namespace

std::string profile_json(const Catalog& catalog, const Profile& report) {
  Json launches = Json::array();
  Json cases = Json::array();
  for (const ProfiledCall& call : report.calls) {
    if (!call.description.empty()) cases.push_back(json_of(report, call));
    for (const ProfiledLaunch& launch : call.launches) {
      launches.push_back(json_of(catalog, report, launch));
      if (!call.description.empty()) launches.back()["case"] = call.description;
    }
  }
  return json_text({{"format", profile_format},
                    {"card", report.gpu->name},
                    {"card_was_measured", report.gpu->is_measured},
                    {"measured_on", report.measured_on.empty() ? Json() : Json(report.measured_on)},
                    {"launches", launches},
                    {"cases", cases}});
}

}  // namespace tool
