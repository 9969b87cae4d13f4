#include "common/cli/programs/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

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

// The variable that a line of code allocates, or nothing.
std::string variable_in(const std::string& code) {
  static const std::regex by_call(
      R"(\bcuda\w*[Aa]lloc\w*\s*(?:<[^>]*>)?\(\s*(?:\([^()]*\*\s*\)|\w+_cast<[^>]*>\s*\()?[\s(]*&[\s(]*([\w.\[\]>-]+))");
  static const std::regex by_type(R"((?:vector|Buffer)\s*<.*>\s+(\w+)\s*[({=])");
  std::smatch found;
  return std::regex_search(code, found, by_call) || std::regex_search(code, found, by_type)
             ? found.str(1)
             : "";
}

// A buffer that the program has allocated is called after the variable that holds it.
Finding finding_of(const sim::Event& event, const Path& executable, const Locator& locator) {
  Finding finding{event.type,
                  {.message = event.text,
                   .topic = event.topic,
                   .locations = locate_all(executable, event.places, locator)}};
  if (!event.diagnostic) return finding;
  sim::Diagnostic diagnostic = *event.diagnostic;
  const std::vector<Location> places = locate_all(executable, {event.allocation}, locator);
  if (!places.empty() && diagnostic.evidence && diagnostic.evidence->element) {
    const std::string variable = variable_in(places[0].code);
    diagnostic.evidence->element->region.name = variable.empty() ? "the buffer" : variable;
    finding.origin =
        fmt::format("\n{} is allocated at {}:{}.", variable.empty() ? "The buffer" : variable,
                    places[0].file, places[0].line);
  }
  finding.check.message = sim::message_of(diagnostic);
  return finding;
}

// Keeps one finding for each topic and line.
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
    const auto& places = other.check.locations;
    return !check.topic.empty() && other.check.topic == check.topic &&
           places.empty() == check.locations.empty() &&
           (places.empty() || places[0] == check.locations[0]);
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

Findings read_findings(const Catalog& catalog, const Path& executable, const Path& events,
                       bool has_failed) {
  std::vector<Finding> findings;
  for (const sim::Event& event : sim::read_events(events))
    add(findings, finding_of(event, executable, users_lines(catalog)), event.count);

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
