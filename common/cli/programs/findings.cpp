#include "common/cli/programs/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <regex>

#include "common/cli/programs/program.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/explain.hpp"
#include "common/course/judge/places.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

using sim::EventType;

constexpr std::size_t most_findings = 20;

struct Finding {
  sim::EventType event;
  Check check;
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

class Reader {
 public:
  Reader(const Catalog& catalog, const Path& executable)
      : catalog_(catalog), executable_(executable) {}

  void read(const sim::Event& event) {
    const sim::EventType type = event.type;
    Check check{.message = event.text, .topic = event.topic, .locations = locations_in(event)};
    if (type == EventType::died && check.topic == topic::device_pointer) {
      // The hooks in host code report the access before it crashes, if they see it.
      const auto topic_of = [](const Finding& finding) { return finding.check.topic; };
      check.message = "host code touches device memory";
      if (std::ranges::count(findings, check.topic, topic_of) == 0)
        findings.push_back({EventType::failure, check});
      return;
    }
    if (type == EventType::buffer) return void(buffers_[check.message] = check.locations);
    const auto known = std::ranges::find_if(findings, [&](const Finding& finding) {
      const auto& places = finding.check.locations;
      return !check.topic.empty() && finding.check.topic == check.topic &&
             places.empty() == check.locations.empty() &&
             (places.empty() || places[0] == check.locations[0]);
    });
    if (type == EventType::count && known != findings.end()) known->count += event.count;
    if (type == EventType::count) return;
    if (known == findings.end()) {
      findings.push_back({type, check});
    } else if (type == EventType::failure && known->event != type) {
      *known = {type, check};
    }
  }

  // Names the buffers, ends the sentence, and says where each buffer is from.
  std::string completed(std::string text) const {
    if (!text.ends_with('.')) text += '.';
    for (const auto& [mark, places] : buffers_) {
      if (text.find(mark) == std::string::npos) continue;
      const std::string variable = places.empty() ? "" : variable_in(places[0].code);
      boost::replace_all(text, mark, variable.empty() ? "the buffer" : variable);
      if (!places.empty())
        text +=
            fmt::format("\n{} is allocated at {}:{}.", variable.empty() ? "The buffer" : variable,
                        places[0].file, places[0].line);
    }
    return sys::printable(text);
  }

  std::vector<Finding> findings;

 private:
  std::vector<Location> locations_in(const sim::Event& event) const {
    return locate_all(executable_, event.places, [&](const Path& file, int line) {
      return is_users(catalog_, file) ? read_location(file, line, display_path(file))
                                      : std::nullopt;
    });
  }

  const Catalog& catalog_;
  const Path& executable_;
  std::map<std::string, std::vector<Location>> buffers_;
};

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
  Reader reader(catalog, executable);
  for (const sim::Event& event : sim::read_events(events)) reader.read(event);

  Findings all;
  std::size_t hazards = 0;
  for (Finding& finding : reader.findings) {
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
    check.message = reader.completed(check.message);
    all.text += heading_of(finding) + '\n' + explain_failure(check);
  }
  if (hazards > most_findings)
    all.text += fmt::format("There are hazards on {} more lines.\n", hazards - most_findings);
  all.has_hazard = hazards > 0;
  return all;
}

}  // namespace tool
