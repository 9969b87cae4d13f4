#include "common/grading/report.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/sampling.hpp"

namespace grading {
namespace {

constinit sim::EventFile events;
constinit std::optional<int> hazards_held_back;

}  // namespace

void open_report(const std::string& path) { events.open(path); }

void report_event(sim::EventType event, std::string_view text) {
  events.write(event, {.text = text});
}

void report_finding(std::string_view kind, const Finding& finding) {
  if (kind == kind::hazards && hazards_held_back) return void(++*hazards_held_back);
  std::vector<sim::Trace> places{finding.where, finding.other};
  places.insert(places.end(), finding.further.begin(), finding.further.end());
  events.write(kind == kind::suspicion ? sim::EventType::suspicion : sim::EventType::failure,
               {kind, finding.topic, finding.text, places});
}

bool has_hazards(const std::function<void()>& body) {
  hazards_held_back = 0;
  try {
    body();
  } catch (...) {
    hazards_held_back.reset();
    throw;
  }
  return std::exchange(hazards_held_back, std::nullopt) > 0;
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

void suspect(const Finding& cause) { report_finding(kind::suspicion, cause); }

void give_up(const std::string& reason) { throw std::runtime_error(reason); }

void note(const std::string& text) { report_event(sim::EventType::note, text); }

void report_last_words(sim::EventType event, const char* topic, const char* text) {
  events.write_in_signal_handler(event, topic, text, backend::trace());
  backend::leave_sample(sim::ChildStatus::found);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace grading
