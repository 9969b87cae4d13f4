#include "common/cli/programs/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "common/cli/programs/buffer_names.hpp"
#include "common/cli/programs/program.hpp"
#include "common/course/judge/explain.hpp"
#include "common/simulator/include/wording.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

using sim::EventType;

constexpr std::size_t most_findings = 20;

struct Finding {
  sim::EventType event;
  Check check;
  std::string origin = {};  // a line that says where its buffer is from
  std::uint64_t count = 0;
};

// A buffer that the program has allocated is called after the variable that holds it.
Finding finding_of(const sim::Event& event, const std::vector<sim::Event>& events,
                   const Path& executable, const Locator& locator) {
  Finding finding{event.type,
                  {.message = event.text,
                   .topic = event.topic,
                   .locations = locate_all(executable, event.places, locator)}};
  if (!event.diagnostic) return finding;
  sim::Diagnostic diagnostic = *event.diagnostic;
  const std::vector<Location> places = locate_all(executable, {event.allocation}, locator);
  if (!places.empty() && diagnostic.evidence && diagnostic.evidence->element) {
    const std::string variable = variable_of(event.allocation, events, executable, locator);
    diagnostic.evidence->element->region.name = variable.empty() ? "the buffer" : variable;
    finding.origin =
        fmt::format("\n{} is allocated at {}:{}", variable.empty() ? "The buffer" : variable,
                    places[0].file, places[0].line);
    for (const Location& call : std::span(places).subspan(1))
      finding.origin += fmt::format(", called from {}:{}", call.file, call.line);
    finding.origin += '.';
  }
  finding.check.message = sim::message_of(diagnostic);
  return finding;
}

// Its first line, with the calls of that.
std::span<const Location> place_of(const Check& check) {
  const std::vector<Location>& all = check.locations;
  if (all.empty()) return {};
  return {all.begin(),
          std::ranges::find(all.begin() + 1, all.end(), false, &Location::is_call_site)};
}

// Keeps one finding for each topic and place.
void add(std::vector<Finding>& findings, Finding finding, std::uint64_t count) {
  Check& check = finding.check;
  if (finding.event == EventType::died && check.topic == topic::device_pointer) {
    // The hooks in host code report the access before it crashes, if they see it.
    const auto topic_of = [](const Finding& other) { return other.check.topic; };
    check.message = "host code touches device memory";
    if (std::ranges::count(findings, check.topic, topic_of) == 0)
      findings.push_back({EventType::failure, check});
    return;
  }
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
    return !check.topic.empty() && other.check.topic == check.topic &&
           std::ranges::equal(place_of(other.check), place_of(check));
  });
  if (finding.event == EventType::count) {
    if (known != findings.end()) known->count += count;
  } else if (known == findings.end()) {
    findings.push_back(finding);
  } else if (finding.event == EventType::failure && known->event != finding.event) {
    *known = finding;
  }
}

std::string heading_of(const Finding& finding) {
  const std::string times = finding.count > 1 ? fmt::format(", {} times", finding.count) : "";
  if (finding.event == EventType::note) return "Note";
  if (finding.event == EventType::suspicion)
    return fmt::format("A possible cause of the program's failure ({}{})", finding.check.topic,
                       times);
  if (finding.event == EventType::interrupted) return "STOPPED";
  return finding.event == EventType::died
             ? "CRASHED"
             : fmt::format("HAZARD ({}{})", finding.check.topic, times);
}

}  // namespace

Findings read_findings(const Catalog& catalog, const Path& executable,
                       const std::vector<sim::Event>& events, bool has_failed) {
  std::vector<Finding> findings;
  for (const sim::Event& event : events) {
    if (event.type != EventType::ran)
      add(findings, finding_of(event, events, executable, users_lines(catalog)), event.count);
  }

  Findings all;
  std::size_t hazards = 0;
  for (Finding& finding : findings) {
    Check& check = finding.check;
    if (finding.event == EventType::suspicion && !has_failed) continue;
    if (finding.event == EventType::not_checked) {
      all.has_lack = true;
      const std::string place =
          check.locations.empty()
              ? ""
              : fmt::format(" ({}:{})", check.locations[0].file, check.locations[0].line);
      all.text += "workbook: the simulator lacks " + sys::printable(check.message) + place + '\n';
      continue;
    }
    if (finding.event == EventType::interrupted || finding.event == EventType::died)
      check.message = "The program was in " + check.message;
    if (finding.event == EventType::failure && ++hazards > most_findings) continue;
    check.message = sys::printable(check.message + '.' + finding.origin);
    all.text += heading_of(finding) + '\n' + explain_failure(check);
  }
  if (hazards > most_findings)
    all.text += fmt::format("There are hazards on {} more lines.\n", hazards - most_findings);
  all.has_hazard = hazards > 0;
  return all;
}

}  // namespace tool
