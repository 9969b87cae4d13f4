#include "common/cli/programs/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <span>

#include "common/cli/programs/buffer_names.hpp"
#include "common/cli/programs/program.hpp"
#include "common/course/judge/explain.hpp"
#include "common/simulator/include/wording.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

using sim::EventType;

constexpr std::size_t most_hazards_shown = 20;

Finding::Kind kind_of(EventType event) {
  using enum Finding::Kind;
  return event == EventType::failure       ? hazard
         : event == EventType::not_checked ? not_checked
         : event == EventType::suspicion   ? possible_cause
         : event == EventType::died        ? crash
         : event == EventType::interrupted ? stop
                                           : note;
}

// A buffer that the program has allocated is called after the variable that holds it.
std::string message_with_origin(const sim::Event& event, const std::vector<sim::Event>& events,
                                const Path& executable, const Locator& locator) {
  if (!event.diagnostic) return event.text;
  sim::Diagnostic diagnostic = *event.diagnostic;
  const std::vector<Location> places = locate_all(executable, {event.allocation}, locator);
  if (places.empty() || !diagnostic.evidence || !diagnostic.evidence->element)
    return sim::message_of(diagnostic);
  const std::string variable = variable_of(event.allocation, events, executable, locator);
  diagnostic.evidence->element->region.name = variable.empty() ? "the buffer" : variable;
  std::string text =
      fmt::format("{}.\n{} is allocated at {}:{}", sim::message_of(diagnostic),
                  variable.empty() ? "The buffer" : variable, places[0].file, places[0].line);
  for (const Location& call : std::span(places).subspan(1))
    text += fmt::format(", called from {}:{}", call.file, call.line);
  return text;
}

Finding finding_of(const sim::Event& event, const std::vector<sim::Event>& events,
                   const Path& executable, const Locator& locator) {
  Finding finding{
      kind_of(event.type),
      {.topic = event.topic, .locations = locate_all(executable, event.places, locator)}};
  std::string text = message_with_origin(event, events, executable, locator);
  if (event.type == EventType::died && event.topic == topic::device_pointer) {
    finding.kind = Finding::Kind::hazard;
    text = "host code touches device memory";
  } else if (event.type == EventType::died || event.type == EventType::interrupted) {
    text = "The program was in " + text;
  }
  finding.check.message = sys::printable(text + (event.type == EventType::not_checked ? "" : "."));
  return finding;
}

// Its first line, with the calls of that.
std::span<const Location> place_of(const Check& check) {
  const std::vector<Location>& all = check.locations;
  if (all.empty()) return {};
  return {all.begin(),
          std::ranges::find(all.begin() + 1, all.end(), false, &Location::is_call_site)};
}

bool says_more(const Finding& finding, const Finding& known) {
  if (finding.kind != known.kind) return finding.kind == Finding::Kind::hazard;
  return place_of(finding.check).size() > place_of(known.check).size();
}

// Keeps one finding for each topic and place.
void add(std::vector<Finding>& findings, const Finding& finding, const sim::Event& event) {
  // The hooks in host code report an access to device memory before it crashes, if they see it.
  const bool is_crash = event.type == EventType::died;
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
    return !event.topic.empty() &&
           (is_crash ? other.check.topic == event.topic : other.is_like(finding));
  });
  if (event.type == EventType::count) {
    if (known != findings.end()) known->count += event.count;
  } else if (known == findings.end()) {
    findings.push_back(finding);
  } else if (says_more(finding, *known)) {
    *known = finding;
  }
}

}  // namespace

std::string Finding::heading() const {
  const std::string detail =
      fmt::format("({}{})", check.topic, count > 1 ? fmt::format(", {} times", count) : "");
  switch (kind) {
    case Kind::hazard:
      return "HAZARD " + detail;
    case Kind::not_checked:
      return "Not checked";
    case Kind::possible_cause:
      return "A possible cause of the program's failure " + detail;
    case Kind::crash:
      return "CRASHED";
    case Kind::stop:
      return "STOPPED";
    default:
      return "Note";
  }
}

std::string Finding::text() const {
  if (kind != Kind::not_checked) return heading() + '\n' + explain_failure(check);
  const std::vector<Location>& places = check.locations;
  return fmt::format("workbook: the simulator does not support {}{}\n", check.message,
                     places.empty() ? "" : fmt::format(" ({}:{})", places[0].file, places[0].line));
}

// Code that is built with -G does not say where an inlined function was called.
bool Finding::is_like(const Finding& other) const {
  const auto own = place_of(check);
  const auto others = place_of(other.check);
  const auto [rest, others_rest] = std::ranges::mismatch(own, others);
  return check.topic == other.check.topic && own.empty() == others.empty() &&
         (rest == own.end() || others_rest == others.end());
}

bool Findings::has(Finding::Kind kind) const {
  return std::ranges::count(all, kind, &Finding::kind) > 0;
}

std::string Findings::text() const {
  std::string text;
  std::size_t hazards = 0;
  for (const Finding& finding : all) {
    if (finding.kind != Finding::Kind::hazard || ++hazards <= most_hazards_shown)
      text += finding.text();
  }
  if (hazards > most_hazards_shown)
    text += fmt::format("There are hazards on {} more lines.\n", hazards - most_hazards_shown);
  return text;
}

int Findings::exit_status(int of_program) const {
  return has(Finding::Kind::hazard) ? 1 : has(Finding::Kind::not_checked) ? 2 : of_program;
}

Findings read_findings(const Catalog& catalog, const Path& executable,
                       const std::vector<sim::Event>& events, int exit_status) {
  Findings findings;
  for (const sim::Event& event : events) {
    if (event.type <= EventType::count)
      add(findings.all, finding_of(event, events, executable, users_lines(catalog)), event);
  }
  if (exit_status == 0 || exit_status == 128 + SIGINT) {
    std::erase_if(findings.all,
                  [](const Finding& own) { return own.kind == Finding::Kind::possible_cause; });
  }
  return findings;
}

bool is_from_check(const sim::Event& event) {
  if (!event.diagnostic) return event.type == EventType::note;
  const sim::Severity severity = event.diagnostic->severity;
  return severity != sim::Severity::fatal && severity != sim::Severity::unsupported;
}

}  // namespace tool
