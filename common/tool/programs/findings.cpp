#include "common/tool/programs/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <regex>

#include "common/tool/answer.hpp"
#include "common/tool/diagnostics.hpp"
#include "common/tool/explain.hpp"
#include "common/tool/places.hpp"
#include "common/tool/programs/program.hpp"

namespace tool {
namespace {

constexpr std::size_t most_findings = 20;

struct Finding {
  std::string event;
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

  void read(const nlohmann::json& event) {
    const std::string name = event.value("event", "");
    Check check{.message = event.value("text", ""),
                .topic = event.value("topic", ""),
                .locations = locations_in(event)};
    if (name == "buffer") return void(buffers_[check.message] = check.locations);
    const auto known = std::ranges::find_if(findings, [&](const Finding& finding) {
      const auto& places = finding.check.locations;
      return !check.topic.empty() && finding.check.topic == check.topic &&
             places.empty() == check.locations.empty() &&
             (places.empty() || places[0] == check.locations[0]);
    });
    if (name == "count" && known != findings.end()) known->count += std::stoull(check.message);
    if (name == "count") return;
    if (known == findings.end()) {
      findings.push_back({name, check});
    } else if (name == "hazard" && known->event != name) {
      *known = {name, check};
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
    return printable(text);
  }

  std::vector<Finding> findings;

 private:
  std::vector<Location> locations_in(const nlohmann::json& event) const {
    return locate_all(executable_, places_in(event), [&](const Path& file, int line) {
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
  if (finding.event == "note") return "Note";
  if (finding.event == "suspicion")
    return fmt::format("A possible cause of the program's failure ({}{})", finding.check.topic,
                       times);
  if (finding.event == "interrupted") return "STOPPED";
  return finding.event == "crash" ? "CRASHED"
                                  : fmt::format("HAZARD ({}{})", finding.check.topic, times);
}

}  // namespace

Findings read_findings(const Catalog& catalog, const Path& executable, const Path& events,
                       bool has_failed) {
  Reader reader(catalog, executable);
  for (const std::string& line : sys::lines_of(exists(events) ? sys::read_file(events) : "")) {
    const auto event = nlohmann::json::parse(line, nullptr, false);
    if (event.is_object()) reader.read(event);
  }

  Findings all;
  std::size_t hazards = 0;
  for (Finding& finding : reader.findings) {
    Check& check = finding.check;
    if (finding.event == "suspicion" && !has_failed) continue;
    if (finding.event == "lack") {
      all.has_lack = true;
      const std::string place =
          check.locations.empty()
              ? ""
              : fmt::format(" ({}:{})", check.locations[0].file, check.locations[0].line);
      all.text += "workbook: the simulator lacks " + printable(check.message) + place + '\n';
      continue;
    }
    if (finding.event == "device_pointer") {
      if (std::ranges::count(reader.findings, topic::device_pointer,
                             [](const Finding& other) { return other.check.topic; }) > 0)
        continue;
      finding = {"hazard",
                 {.message = "host code touches device memory",
                  .topic = topic::device_pointer,
                  .locations = check.locations}};
    }
    if (finding.event == "interrupted" || finding.event == "crash")
      check.message = "The program was in " + check.message;
    if (finding.event == "hazard" && ++hazards > most_findings) continue;
    check.message = reader.completed(check.message);
    all.text += heading_of(finding) + '\n' + explain_failure(check);
  }
  if (hazards > most_findings)
    all.text += fmt::format("There are hazards on {} more lines.\n", hazards - most_findings);
  all.has_hazard = hazards > 0;
  return all;
}

}  // namespace tool
