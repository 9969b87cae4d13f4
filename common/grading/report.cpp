#include "common/grading/report.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "common/grading/backend.hpp"

namespace grading {
namespace {

int report_file = STDERR_FILENO;

void write_line(std::string_view line) {
  if (write(report_file, line.data(), line.size()) < 0) std::_Exit(EXIT_FAILURE);
}

void write_event(const nlohmann::json& event) {
  write_line(event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace

void open_report(const std::string& path) {
  report_file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  if (report_file < 0) throw std::runtime_error("cannot write " + path);
}

void report_event(std::string_view event, std::string_view text) {
  write_event({{"event", event}, {"text", text}});
}

void report_finding(std::string_view kind, const Finding& finding) {
  write_event({{"event", "finding"},
               {"kind", kind},
               {"topic", finding.topic},
               {"text", finding.text},
               {"where", finding.where},
               {"other", finding.other}});
}

void fail(const Finding& finding, std::string_view kind) {
  report_finding(kind, finding);
  FAIL(finding.text);
  std::abort();  // FAIL throws
}

void expect_none(const std::optional<Finding>& finding) {
  if (finding) fail(*finding);
  SUCCEED();
}

void expect(bool condition, const Finding& finding, std::string_view kind) {
  if (!condition) fail(finding, kind);
  SUCCEED();
}

void suspect(const Finding& cause) { report_finding("suspicion", cause); }

void give_up(const std::string& reason) { throw std::runtime_error(reason); }

void note(const std::string& text) { report_event("note", text); }

void report_last_words(const char* event, const char* topic, const char* text) {
  std::array<char, 1024> line{};
  const auto end = fmt::format_to_n(line.data(), line.size(),
                                    R"({{"event":"{}","topic":"{}","text":"{}","where":[{}]}}{})",
                                    event, topic, text, fmt::join(backend::trace(), ","), '\n');
  write_line({line.data(), end.out});
  std::_Exit(EXIT_FAILURE);
}

}  // namespace grading
