// Tells the `workbook` program what happens in the tests.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/simulator/include/event_file.hpp"
#include "common/topics/topics.hpp"

namespace grading {

struct Finding {
  std::string topic;  // selects the advice and the section to read
  std::string text;   // continues "With n = 5, ..."; lines after the first are shown as they are
  sim::Trace where = {};
  sim::Trace other = {};
  std::vector<sim::Trace> further = {};

  // The same finding, with one more line unless that is empty, and perhaps with another topic.
  Finding with(const std::string& line) const;
  Finding with(std::string other_topic, const std::string& line) const;
};

// A fault of the test or of the machine, and not of the answer.
struct NotChecked : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Fails that kind of check, and ends the present test. A wrong answer is one in a test of any kind.
[[noreturn]] void fail(const Finding& finding, std::string_view kind = kind::answers);

// Fails with the finding, if there is one.
void expect_none(const std::optional<Finding>& finding);

// Fails with the finding unless `condition` holds.
void expect(bool condition, const Finding& finding, std::string_view kind = kind::answers);

// The same, for a rule of technique.
inline void expect_technique(bool condition, const Finding& finding) {
  expect(condition, finding, kind::technique);
}

// Offers a cause, which is shown only if the present case fails and no line can be blamed.
void suspect(const Finding& cause);

// Ends the present test as not checked.
[[noreturn]] void give_up(const std::string& reason);

// Something to show the student beside a pass.
void note(const std::string& text);

// Records a finding of any kind, and carries on.
void report_finding(std::string_view kind, const Finding& finding);

// A case whose failure is held back, so that a simpler one may be shown in its place.
struct Attempt {
  std::optional<Finding> wrong_answer;
  bool has_hazards = false;
  std::vector<std::function<void()>> events = {};  // that a quiet attempt has not reported

  // Reports those events, and then fails.
  [[noreturn]] void show() const;
};
// What fail() throws during an attempt.
struct HeldBack {};

Attempt attempt(const std::function<void()>& body, bool is_quiet);

void open_report(const std::string& path);
void report_event(sim::EventType event, std::string_view text = "");

// For signal handlers: allocates nothing, and ends the program. `text` must need no escaping.
[[noreturn]] void report_last_words(sim::EventType event, const char* topic, const char* text);

}  // namespace grading
