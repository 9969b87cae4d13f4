#include "common/course/judge/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/support/excerpts.hpp"

namespace tool {
namespace {

std::string explained(const RunReport::Failure& symptom, const RunReport::Failure& cause) {
  // Code that is only slow runs out of time as well, so here the cause is less sure.
  if (symptom.topic == topic::endless_loop)
    return symptom.text + ".\nThat may be because " + cause.text;
  // Adding to garbage leaves it looking unwritten.
  const bool looks_unwritten = symptom.topic == topic::nothing_written ||
                               symptom.topic == topic::unwritten ||
                               symptom.topic == topic::tail_unwritten;
  const bool starts_as_garbage =
      cause.topic == topic::not_cleared || cause.topic == topic::race_between_streams;
  return cause.text + ".\nIn the end " +
         (looks_unwritten && starts_as_garbage ? "the output is still garbage" : symptom.text);
}

}  // namespace

RunReport::RunReport(const std::vector<sim::Event>& events, const sys::Outcome& outcome,
                     bool was_progressing) {
  for (const sim::Event& event : events) read(event);
  explain_end(outcome, was_progressing);
}

void RunReport::read(const sim::Event& event) {
  using enum sim::EventType;
  const sim::EventType type = event.type;
  if (type == test || type == large_test) {
    kind_ = event.text;
    large_ = type == large_test;
    trial_.clear();
    ++unfinished_[kind_];
  } else if (type == new_case) {
    trial_ = event.text;
    suspicion_.reset();
    hazard_.reset();
  } else if (type == suspicion) {
    if (!suspicion_)
      suspicion_ = Failure{event.kind, event.topic, event.text, trial_, event.places};
  } else if (type == failure || type == died) {
    add({type == died ? blamed_for(event.topic) : event.kind, event.topic, event.text, trial_,
         event.places});
  } else if (type == passed) {
    note_inconclusive_samples();
    passed_.insert(kind_);
    --unfinished_[kind_];
  } else if (type == sample || type == inconclusive_sample) {
    count_sample(type == sample, event.text);
  } else if (type == note) {
    add_note(event.text);
  } else if (type == too_slow) {
    ran_out_of_time();
  } else if (type == not_checked) {
    unchecked_because_ = event.text;
  }
  accounted_for_ =
      accounted_for_ || type == done || type == died || type == too_slow || type == not_checked;
}

// Explains an end that the program did not announce.
void RunReport::explain_end(const sys::Outcome& outcome, bool was_progressing) {
  const std::string limit = sys::limit_passed(outcome, limits_of_tests);
  if (kind_.empty() && !accounted_for_ && outcome.code == 127) {
    throw std::runtime_error("a test program cannot start:\n" +
                             sys::first_lines(outcome.output, 5));
  }
  if (outcome.ending == sys::Ending::out_of_time && was_progressing) {
    ran_out_of_time();
  } else if (!limit.empty()) {
    const bool flood = outcome.ending == sys::Ending::too_much_output;
    add({flood ? kind::answers : blamed_for(topic::limit), flood ? topic::flood : topic::limit,
         "the program " + limit, trial_});
  } else if (!accounted_for_ && !stopped_by_failure_) {
    const std::string how = outcome.ending == sys::Ending::signalled
                                ? fmt::format("is ended by a signal ({})", strsignal(outcome.code))
                                : "ends before the tests are done";
    add({kind::answers, topic::crash, "the program " + how, trial_});
  }
  for (Failure& failure : failures_) {
    const bool died = failure.topic == topic::exit || failure.topic == topic::crash;
    if (died && !outcome.output.empty())
      failure.text += ". It last printed:\n" + sys::last_lines(outcome.output, 3);
  }
}

Check RunReport::unfailed(const std::string& kind, const std::string& on) const {
  // Hazards are looked for in every test, and count as checked when the answers are.
  const std::string tests = kind == kind::hazards ? std::string(kind::answers) : kind;
  if (passed_.contains(tests) && unfinished_.at(tests) == 0) {
    const auto note = notes_.find(kind);
    return {kind, on, Status::passed, note == notes_.end() ? "" : note->second};
  }
  if (!unchecked_because_.empty()) return {kind, on, Status::not_checked, unchecked_because_};
  if (stopped_by_failure_)
    return {kind, on, Status::not_checked, "the tests stop at the first failure"};
  if (large_ && unfinished_.contains(tests) && notes_.contains(tests))
    return {kind, on, Status::not_checked, "it would take too long"};
  return {kind, on, Status::not_checked, "no test of this kind ran", no_tests};
}

// Code that has given right answers, and then runs out of time in a race, is only slow.
std::string RunReport::blamed_for(const std::string& topic) const {
  return kind_ == kind::speed && (topic == topic::endless_loop || topic == topic::limit)
             ? kind::speed
             : kind::answers;
}

void RunReport::add(Failure failure) {
  if (failure.kind == kind::hazards) {
    // A test that probes one mistake knows more than the general advice on an overrun does.
    if (suspicion_ && !suspicion_->has_place() && failure.topic == topic::out_of_bounds) {
      failure.topic = suspicion_->topic;
      failure.text += ".\nThat may be because " + suspicion_->text;
    }
    if (!hazard_) hazard_ = failure;
  } else {
    stopped_by_failure_ = true;
    const bool is_endless = failure.topic == topic::endless_loop;
    if (suspicion_ && !hazard_ &&
        (!failure.has_place() || (is_endless && !suspicion_->has_place()))) {
      failure = {failure.kind, suspicion_->topic, explained(failure, *suspicion_), trial_,
                 failure.has_place() ? failure.places : suspicion_->places};
    }
  }
  const auto known = std::ranges::find(failures_, failure.kind, &Failure::kind);
  if (known == failures_.end()) return failures_.push_back(failure);
  // Of a case with both kinds, the seed decides which comes first. The narrower is always shown.
  if (known->topic == topic::race_in_block && failure.topic == topic::race_in_warp &&
      known->trial == failure.trial)
    *known = failure;
}

void RunReport::add_note(const std::string& text) {
  std::string& notes = notes_[kind_];
  notes += (notes.empty() ? "" : "\n") + (trial_.empty() ? text : "With " + trial_ + ": " + text);
}

void RunReport::count_sample(bool is_conclusive, const std::string& reason) {
  ++samples_;
  const std::string trial = std::exchange(trial_, {});
  if (!is_conclusive && inconclusive_++ == 0)
    first_inconclusive_ = (trial.empty() ? "" : "with " + trial + ", ") + "because " + reason;
}

void RunReport::note_inconclusive_samples() {
  if (inconclusive_ > 0) {
    add_note(fmt::format("Not checked: {} of the {} sampled cases, first {}.", inconclusive_,
                         samples_, first_inconclusive_));
  }
  samples_ = inconclusive_ = 0;
}

void RunReport::ran_out_of_time() {
  if (large_) {
    add_note("left out, with all larger sizes, because it would take too long");
    --unfinished_[kind_];
  } else {
    unchecked_because_ = fmt::format("with {} it does too much work to simulate", trial_);
  }
}

}  // namespace tool
