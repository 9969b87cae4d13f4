#include "common/tool/test_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "common/tool/build.hpp"
#include "common/tool/coverage.hpp"
#include "common/tool/diagnostics.hpp"
#include "common/tool/places.hpp"

namespace tool {
namespace {

// A backstop. The test program's own watchdog ends an endless loop long before.
constexpr sys::Limits limits{.time = std::chrono::seconds(300)};

Path report_file(const TestRun& run) { return run.program.string() + run.name + ".report"; }

struct Finding {
  std::string kind;
  std::string topic;
  std::string text;
  std::string trial;  // the description of the case
  std::vector<CallStack> places = {};

  bool has_place() const { return !places.empty() && !places[0].empty(); }
};

std::string explained(const Finding& symptom, const std::string& cause) {
  // Code that is only slow runs out of time as well, so here the cause is less sure.
  if (symptom.topic == topic::endless_loop) return symptom.text + ".\nThat may be because " + cause;
  // Adding to garbage leaves it looking unwritten.
  return cause + ".\nIn the end " +
         boost::replace_all_copy(symptom.text, "never written", "still garbage");
}

// The story of one run, event by event.
class Report {
 public:
  void read(const nlohmann::json& event) {
    const std::string name = event.value("event", "");
    const std::string text = event.value("text", "");
    if (name == "test" || name == "large_test") {
      kind_ = text;
      large_ = name == "large_test";
      trial_.clear();
      ++unfinished_[kind_];
    } else if (name == "case") {
      trial_ = text;
      suspicion_.reset();
      hazard_.reset();
    } else if (name == "finding" || name == "died") {
      const std::string topic = event.value("topic", "");
      add({event.value("kind", blamed_for(topic)), topic, text, trial_, places_in(event)});
    } else if (name == "passed") {
      note_inconclusive_samples();
      passed_.insert(kind_);
      --unfinished_[kind_];
    } else if (name == "sample" || name == "inconclusive_sample") {
      count_sample(name == "sample", text);
    } else if (name == "note") {
      add_note(text);
    } else if (name == "too_slow") {
      too_slow();
    } else if (name == "not_checked") {
      unchecked_because_ = text;
    }
    accounted_for_ = accounted_for_ || name == "done" || name == "died" || name == "too_slow" ||
                     name == "not_checked";
  }

  // Explains an end that the program did not announce.
  void end(const sys::Outcome& outcome) {
    const std::string limit = limit_passed(outcome, limits);
    if (kind_.empty() && !accounted_for_ && outcome.code == 127) {
      throw std::runtime_error("a test program cannot start:\n" + first_lines(outcome.output, 5));
    }
    if (outcome.ending == sys::Ending::out_of_time && progressing_) {
      too_slow();
    } else if (!limit.empty()) {
      const bool flood = outcome.ending == sys::Ending::too_much_output;
      add({flood ? kind::answers : blamed_for(topic::limit), flood ? topic::flood : topic::limit,
           "the program " + limit, trial_});
    } else if (!accounted_for_ && !stopped_by_failure_) {
      const std::string how =
          outcome.ending == sys::Ending::signalled
              ? fmt::format("is ended by a signal ({})", strsignal(outcome.code))
              : "ends before the tests are done";
      add({kind::answers, topic::crash, "the program " + how, trial_});
    }
    for (Finding& finding : failures_) {
      const bool died = finding.topic == topic::exit || finding.topic == topic::crash;
      if (died && !outcome.output.empty())
        finding.text += ". It last printed:\n" + last_lines(outcome.output, 3);
    }
  }

  // Whether many cases were getting through, so that a time limit means slow and not stuck.
  void set_progressing(bool progressing) { progressing_ = progressing; }

  const std::vector<Finding>& failures() const { return failures_; }

  Check unfailed(const std::string& kind, const std::string& on) const {
    // Hazards are looked for in every test, and count as checked when the answers are.
    const std::string tests = kind == kind::hazards ? std::string(kind::answers) : kind;
    if (passed_.contains(tests) && unfinished_.at(tests) == 0) {
      const auto note = notes_.find(kind);
      return {kind, on, Status::passed, note == notes_.end() ? "" : note->second};
    }
    return {kind, on, Status::not_checked,
            !unchecked_because_.empty() ? unchecked_because_
            : stopped_by_failure_       ? "the tests stop at the first failure"
                                        : "no test of this kind ran"};
  }

 private:
  // Code that has given right answers, and then runs out of time in a race, is only slow.
  std::string blamed_for(const std::string& topic) const {
    return kind_ == kind::speed && (topic == topic::endless_loop || topic == topic::limit)
               ? kind::speed
               : kind::answers;
  }

  void add(Finding finding) {
    if (finding.kind == kind::suspicion) {
      if (!suspicion_) suspicion_ = finding;
      return;
    }
    if (finding.kind == kind::hazards) {
      // A test that probes one mistake knows more than the general advice on an overrun does.
      if (suspicion_ && !suspicion_->has_place() && finding.topic == topic::out_of_bounds) {
        finding.topic = suspicion_->topic;
        finding.text += ".\nThat may be because " + suspicion_->text;
      }
      if (!hazard_) hazard_ = finding;
    } else {
      stopped_by_failure_ = true;
      const bool is_endless = finding.topic == topic::endless_loop;
      if (suspicion_ && !hazard_ &&
          (!finding.has_place() || (is_endless && !suspicion_->has_place()))) {
        finding = {finding.kind, suspicion_->topic, explained(finding, suspicion_->text), trial_,
                   finding.has_place() ? finding.places : suspicion_->places};
      }
    }
    const auto known = std::ranges::find(failures_, finding.kind, &Finding::kind);
    if (known == failures_.end()) return failures_.push_back(finding);
    // Of a case with both kinds, the seed decides which comes first. The narrower is always shown.
    if (known->topic == topic::race_in_block && finding.topic == topic::race_in_warp &&
        known->trial == finding.trial)
      *known = finding;
  }

  void add_note(const std::string& text) {
    std::string& notes = notes_[kind_];
    notes += (notes.empty() ? "" : "\n") + (trial_.empty() ? text : "With " + trial_ + ": " + text);
  }

  void count_sample(bool is_conclusive, const std::string& reason) {
    ++samples_;
    const std::string trial = std::exchange(trial_, {});
    if (!is_conclusive && inconclusive_++ == 0)
      first_inconclusive_ = (trial.empty() ? "" : "with " + trial + ", ") + "because " + reason;
  }

  void note_inconclusive_samples() {
    if (inconclusive_ > 0) {
      add_note(fmt::format("Not checked: {} of the {} sampled cases, first {}.", inconclusive_,
                           samples_, first_inconclusive_));
    }
    samples_ = inconclusive_ = 0;
  }

  void too_slow() {
    if (large_) {
      add_note("left out, with all that is larger, because it would take too long");
      --unfinished_[kind_];
    } else {
      unchecked_because_ = fmt::format("with {} it does too much work to simulate", trial_);
    }
  }

  std::string kind_;  // of the present test
  std::string trial_;
  bool large_ = false;
  bool progressing_ = false;
  bool accounted_for_ = false;
  bool stopped_by_failure_ = false;
  int samples_ = 0;  // these three are of the present test
  int inconclusive_ = 0;
  std::string first_inconclusive_;
  std::string unchecked_because_;
  std::optional<Finding> suspicion_;  // these two are the first in the present case
  std::optional<Finding> hazard_;
  std::vector<Finding> failures_;          // the first of each kind
  std::set<std::string> passed_;           // kinds with a test that has passed
  std::map<std::string, int> unfinished_;  // tests that began and did not pass
  std::map<std::string, std::string> notes_;
};

Check failure(const Finding& finding, const TestRun& run, const Answer& answer) {
  std::string text = printable(answer.with_student_paths(finding.text));
  if (text.find("\n ") == std::string::npos && text.find(":\n") == std::string::npos) text += '.';
  text = finding.trial.empty() ? "As it starts, " + text : "With " + finding.trial + ", " + text;
  const auto locator = [&](const Path& file, int line) { return answer.locate(file, line); };
  return {finding.kind, run.on,        Status::failed,
          text,         finding.topic, locate_all(run.program, finding.places, locator)};
}

}  // namespace

Command environment_for(const sim::Config& config) {
  Command command{"env", config.environment_entry()};
  // Or a real GPU's first launch would include the loading of its kernel.
  if (!config.profile.folder.empty()) command.emplace_back("CUDA_MODULE_LOADING=EAGER");
  return command;
}

Command TestRun::command() const {
  sim::Config config = simulator;
  config.debug_ptx = {debug_ptx};
  config.records_coverage = true;
  return environment_for(config) + wrapper + Command{program} + stages +
         Command{"--reporter",
                 "events",
                 "--abort",
                 "--order",
                 "decl",
                 "--seed",
                 std::to_string(seed),
                 "--report",
                 report_file(*this),
                 "--coverage",
                 coverage_file} +
         options;
}

std::vector<Check> run_tests(const TestRun& run, const Answer& answer) {
  std::filesystem::remove(report_file(run));
  return read_report(run, answer, sys::run(run.command(), answer.scratch(), limits));
}

std::vector<Check> read_report(const TestRun& run, const Answer& answer,
                               const sys::Outcome& outcome) {
  Report report;
  if (exists(report_file(run))) {
    for (const std::string& line : sys::lines_of(sys::read_file(report_file(run)))) {
      const nlohmann::json event = nlohmann::json::parse(line, nullptr, false);
      if (event.is_object()) report.read(event);
    }
    const auto silence =
        std::filesystem::file_time_type::clock::now() - last_write_time(report_file(run));
    report.set_progressing(silence < limits.time / 4);
  }
  report.end(outcome);

  std::vector<Check> checks;
  for (const Finding& finding : report.failures()) checks.push_back(failure(finding, run, answer));
  for (const std::string& kind : run.kinds) {
    if (std::ranges::count(checks, kind, &Check::kind) == 0)
      checks.push_back(report.unfailed(kind, run.on));
  }
  return checks;
}

}  // namespace tool
