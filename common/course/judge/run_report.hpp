// What the events of one run of a test program show. Nothing here reads a file or a clock.
#pragma once

#include <optional>
#include <set>

#include "common/course/judge/result.hpp"
#include "common/simulator/include/event_file.hpp"

namespace tool {

// A backstop. The test program's own watchdog ends an endless loop long before.
inline constexpr sys::Limits limits_of_tests{.time = std::chrono::seconds(300)};

// The topic of a check that was not made because the exercise has no such test.
inline constexpr Topic no_tests{Spelling("no-tests")};

class RunReport {
 public:
  struct Failure {
    std::string kind;
    std::string topic;
    std::string text;
    std::string trial;  // the description of the case
    std::vector<sim::CallStack> places = {};

    bool has_place() const { return !places.empty() && !places[0].empty(); }
  };

  // `was_progressing` says that cases were still getting through, so that a time limit means slow
  // and not stuck. Throws if the program could not start.
  RunReport(const std::vector<sim::Event>& events, const sys::Outcome& outcome,
            bool was_progressing);

  // The first of each kind.
  const std::vector<Failure>& failures() const { return failures_; }
  // The check of a kind that has no failure.
  Check unfailed(const std::string& kind, const std::string& on) const;

 private:
  void read(const sim::Event& event);
  void explain_end(const sys::Outcome& outcome, bool was_progressing);
  std::string blamed_for(const std::string& topic) const;
  void add(Failure failure);
  void add_note(const std::string& text);
  void count_sample(bool is_conclusive, const std::string& reason);
  void note_inconclusive_samples();
  void ran_out_of_time();

  std::string kind_;  // of the present test
  std::string trial_;
  bool large_ = false;
  bool accounted_for_ = false;
  bool stopped_by_failure_ = false;
  int samples_ = 0;  // these three are of the present test
  int inconclusive_ = 0;
  std::string first_inconclusive_;
  std::string unchecked_because_;
  std::optional<Failure> suspicion_;  // these two are the first in the present case
  std::optional<Failure> hazard_;
  std::vector<Failure> failures_;
  std::set<std::string> passed_;           // kinds with a test that has passed
  std::map<std::string, int> unfinished_;  // tests that began and did not pass
  std::map<std::string, std::string> notes_;
};

}  // namespace tool
