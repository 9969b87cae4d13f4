#include "common/grading/report.hpp"

#include <fcntl.h>
#include <fmt/format.h>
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

// A frame is an address in the program, or a file and a line.
nlohmann::json frames_of(const sim::Trace& trace) {
  nlohmann::json frames = nlohmann::json::array();
  for (const auto& [address, file, line] : trace) {
    frames.push_back(file == nullptr ? nlohmann::json(address)
                                     : nlohmann::json::array({file, line}));
  }
  return frames;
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
  std::vector<nlohmann::json> places{frames_of(finding.where), frames_of(finding.other)};
  for (const sim::Trace& trace : finding.further) places.push_back(frames_of(trace));
  write_event({{"event", "finding"},
               {"kind", kind},
               {"topic", finding.topic},
               {"text", finding.text},
               {"places", places}});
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
  fmt::basic_memory_buffer<char, 1 << 15> text_of_event;  // room enough never to allocate
  const fmt::appender out(text_of_event);
  fmt::format_to(out, R"({{"event":"{}","topic":"{}","text":"{}","places":[[0)", event, topic,
                 text);
  for (const auto& [address, file, line] : backend::trace()) {
    file == nullptr ? fmt::format_to(out, ",{}", address)
                    : fmt::format_to(out, ",[{:?},{}]", file, line);
  }
  fmt::format_to(out, "]]}}\n");
  write_line({text_of_event.data(), text_of_event.size()});
  std::_Exit(EXIT_FAILURE);
}

}  // namespace grading
