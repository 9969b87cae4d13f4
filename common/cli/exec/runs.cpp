#include "common/cli/exec/runs.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "common/cli/programs/commands.hpp"
#include "common/course/judge/answer.hpp"

namespace tool {

using Json = nlohmann::ordered_json;

NLOHMANN_JSON_SERIALIZE_ENUM(Finding::Kind, {{Finding::Kind::hazard, "hazard"},
                                             {Finding::Kind::not_checked, "not_checked"},
                                             {Finding::Kind::note, "note"},
                                             {Finding::Kind::possible_cause, "possible_cause"},
                                             {Finding::Kind::crash, "crash"},
                                             {Finding::Kind::stop, "stop"}})

void to_json(Json& json, const Finding& finding) {
  json = {{"kind", finding.kind},
          {"topic", finding.check.topic},
          {"message", finding.check.message},
          {"count", std::max<std::uint64_t>(finding.count, 1)},
          {"locations", Json::array()}};
  for (const auto& [file, line, code, is_call_site] : finding.check.locations)
    json["locations"].push_back(
        {{"file", file}, {"line", line}, {"code", code}, {"is_call_site", is_call_site}});
}

namespace {

constexpr const char* settings_file = "settings.json";

std::string identity_of_standard_error() {
  struct stat file{};
  fstat(STDERR_FILENO, &file);
  return fmt::format("{} {}", file.st_dev, file.st_ino);
}

Path words_of(const Path& events) { return Path(events).replace_extension(".json"); }

Findings saved_findings(const Path& events) {
  Findings findings;
  if (!exists(words_of(events))) return findings;
  for (const Json& json : Json::parse(sys::read_file(words_of(events)))) {
    Finding& finding = findings.all.emplace_back(
        Finding{json.at("kind"),
                {.message = json.at("message"), .topic = json.at("topic")},
                json.at("count")});
    for (const Json& place : json.at("locations"))
      finding.check.locations.push_back(
          {place.at("file"), place.at("line"), place.at("code"), place.at("is_call_site")});
  }
  return findings;
}

Json settings_in(const Path& folder) { return Json::parse(sys::read_file(folder / settings_file)); }

std::vector<sim::Event> events_in(const Path& file) {
  std::vector<sim::Event> events = sim::read_events(file);
  if (settings_in(file.parent_path()).at("no_checks")) std::erase_if(events, is_from_check);
  return events;
}

}  // namespace

void start_runs(const Path& folder, bool no_checks) {
  sys::write_file(
      folder / settings_file,
      json_text({{"no_checks", no_checks}, {"standard_error", identity_of_standard_error()}}));
  create_directory_symlink(std::filesystem::current_path(), folder / "start");
}

int report_command(const Catalog& catalog, const Path& events, int exit_status) {
  std::error_code gone;
  current_path(events.parent_path() / "start", gone);  // paths are shown as from there
  const std::vector<sim::Event> all = events_in(events);
  const Findings findings = read_findings(catalog, all.at(0).text, all, exit_status);
  const Findings earlier = saved_findings(events);
  sys::write_file(words_of(events), json_text(findings.all));
  // A notebook or a test runner keeps a process's output. Otherwise `exec` will say it all soon.
  if (settings_in(events.parent_path()).at("standard_error") == identity_of_standard_error())
    return 0;
  for (const Finding& finding : findings.all) {
    const auto is_same = [&](const Finding& other) {
      return other.is_serious() && other.is_like(finding);
    };
    if (finding.is_serious() && std::ranges::none_of(earlier.all, is_same))
      fmt::print(stderr, "{}", finding.text());
  }
  return 0;
}

std::vector<Run> read_runs(const Catalog& catalog, const Path& folder) {
  std::vector<Run> runs;
  for (const Path& file : std::set<Path>(std::filesystem::directory_iterator(folder),
                                         std::filesystem::directory_iterator())) {
    const std::vector<sim::Event> events =
        file.extension() == ".events" ? events_in(file) : std::vector<sim::Event>();
    if (events.empty()) continue;
    Run run{display_path(events[0].text),
            std::ranges::count(events, sim::EventType::first_kernel, &sim::Event::type) > 0,
            saved_findings(file)};
    // A process that was killed has not had its latest findings put into words.
    if (!exists(words_of(file)) || last_write_time(words_of(file)) < last_write_time(file)) {
      for (const Finding& finding : read_findings(catalog, events[0].text, events, 0).all) {
        if (std::ranges::none_of(run.findings.all, std::bind_front(&Finding::is_like, finding)))
          run.findings.all.push_back(finding);
      }
    }
    if (run.has_run_kernel || !run.findings.all.empty()) runs.push_back(run);
  }
  return runs;
}

}  // namespace tool
