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
constinit Attempt* present_attempt = nullptr;
constinit bool holds_events_back = false;

void write(sim::EventType type, const std::string& kind, const Finding& finding) {
  if (holds_events_back)
    return void(present_attempt->events.emplace_back([=] { write(type, kind, finding); }));
  std::vector<sim::Trace> places{finding.where, finding.other};
  places.insert(places.end(), finding.further.begin(), finding.further.end());
  for (sim::Trace& place : places)  // without the judge's own calls
    std::erase_if(place,
                  [](const sim::Frame& at) { return at.file == nullptr && at.library == nullptr; });
  events.write(type, {kind, finding.topic, finding.text, places});
}

}  // namespace

Finding Finding::with(const std::string& line) const { return with(topic, line); }

Finding Finding::with(std::string other_topic, const std::string& line) const {
  return {std::move(other_topic), line.empty() ? text : text + ".\n" + line, where, other, further};
}

void open_report(const std::string& path) { events.open(path); }

void report_event(sim::EventType event, std::string_view text) {
  if (event == sim::EventType::not_checked) holds_events_back = false;  // it may be the last
  write(event, "", {"", std::string(text)});
}

void report_finding(std::string_view kind, const Finding& finding) {
  const bool is_suspicion = kind == kind::suspicion;
  if (present_attempt != nullptr && !is_suspicion) present_attempt->has_hazards = true;
  write(is_suspicion ? sim::EventType::suspicion : sim::EventType::failure, std::string(kind),
        finding);
}

Attempt attempt(const std::function<void()>& body, bool is_quiet) {
  Attempt result;
  struct Scope {
    ~Scope() { present_attempt = nullptr, holds_events_back = false; }
  } const scope;
  present_attempt = &result;
  holds_events_back = is_quiet;
  try {
    body();
  } catch (const HeldBack&) {
    return result;
  }
  return result;
}

void Attempt::show() const {
  for (const auto& report : events) report();
  fail(wrong_answer.value_or(Finding()));
}

void fail(const Finding& finding, std::string_view kind) {
  if (present_attempt != nullptr && kind == kind::answers) {
    present_attempt->wrong_answer = finding;
    throw HeldBack();
  }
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

void give_up(const std::string& reason) { throw NotChecked(reason); }

void note(const std::string& text) { report_event(sim::EventType::note, text); }

void report_last_words(sim::EventType event, const char* topic, const char* text) {
  sim::FixedTrace place = backend::trace();
  for (sim::Frame& at : place) at = at.file == nullptr && at.library == nullptr ? sim::Frame() : at;
  events.write_in_signal_handler(event, topic, text, place);
  backend::leave_sample(sim::ChildStatus::found);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace grading
