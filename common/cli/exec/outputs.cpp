#include "common/cli/exec/outputs.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "common/support/excerpts.hpp"

namespace tool {
namespace {

constexpr int exec_format = 1;

const char* status_of(const Findings& findings) {
  return std::array{"clean", "hazard", "not_checked"}[findings.exit_status(0)];
}

std::string escaped(std::string text, std::string_view special) {
  for (const char c : special)
    boost::replace_all(text, std::string(1, c), fmt::format("%{:02X}", +c));
  return text;
}

}  // namespace

std::string runs_as_json(const std::vector<Run>& runs, const Command& command, std::uint64_t seed,
                         int command_status) {
  auto list = nlohmann::ordered_json::array();
  for (const Run& run : runs)
    list.push_back({{"program", run.program},
                    {"status", status_of(run.findings)},
                    {"findings", run.findings.all}});
  return json_text({{"format", exec_format},
                    {"command", command},
                    {"command_status", command_status},
                    {"seed", seed},
                    {"runs", list}});
}

std::string runs_as_junit(const std::vector<Run>& runs) {
  namespace tree = boost::property_tree;
  tree::ptree document;
  tree::ptree& suite = document.put_child("testsuites.testsuite", {});
  std::array<int, 3> by_status{};
  for (const Run& run : runs) {
    const int status = run.findings.exit_status(0);
    ++by_status[status];
    tree::ptree& test = suite.add_child("testcase", {});
    test.put("<xmlattr>.classname", "cuda-workbook");
    test.put("<xmlattr>.name", sys::printable(run.program));
    if (run.findings.all.empty()) continue;
    tree::ptree& detail =
        test.put(std::array{"system-err", "failure", "skipped"}[status], run.findings.text());
    if (status != 0) detail.put("<xmlattr>.message", status_of(run.findings));
  }
  suite.put("<xmlattr>.name", "cuda-workbook exec");
  suite.put("<xmlattr>.tests", runs.size());
  suite.put("<xmlattr>.failures", by_status[1]);
  suite.put("<xmlattr>.skipped", by_status[2]);
  std::ostringstream text;
  tree::write_xml(text, document, tree::xml_writer_make_settings<std::string>(' ', 2));
  return text.str();
}

std::string annotations_of(const Findings& findings) {
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  std::string text;
  for (const Finding& finding : findings.all) {
    if (!finding.is_serious()) continue;
    const auto property = [](const std::string& value) { return escaped(value, "%\r\n:,"); };
    std::string properties = "title=" + property(finding.heading());
    if (!finding.check.locations.empty()) {
      const Location& place = finding.check.locations[0];
      const Path file =
          std::filesystem::proximate(place.file, workspace != nullptr ? workspace : ".");
      properties += fmt::format(",file={},line={}", property(file), place.line);
    }
    const bool is_hazard = finding.kind == Finding::Kind::hazard;
    text += fmt::format("::{} {}::{}{}\n", is_hazard ? "error" : "warning", properties,
                        is_hazard ? "" : "The simulator does not support ",
                        escaped(finding.check.message, "%\r\n"));
  }
  return text;
}

}  // namespace tool
