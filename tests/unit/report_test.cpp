// What one run's events show.
#include <catch2/catch_test_macros.hpp>
#include <fstream>

#include "common/course/judge/run_report.hpp"

namespace {

using sim::Event;
using tool::RunReport;
using tool::Status;
using enum sim::EventType;

const Event cause{suspicion, "the last indices do not fit in 32 bits", "past-32-bits"};
const Event symptom{failure, "out[8] to out[9] are never written", "tail-unwritten", "answers"};

// Of one test, whose case with n = 10 goes on with `rest`.
RunReport report_on(std::vector<Event> rest, const sys::Outcome& outcome = {},
                    bool was_progressing = false) {
  rest.insert(rest.begin(), {{test, "answers"}, {new_case, "n = 10"}});
  return {rest, outcome, was_progressing};
}

tool::Check answers_of(const RunReport& report) {
  REQUIRE(report.failures().empty());
  return report.unfailed("answers", "simulator");
}

}  // namespace

TEST_CASE("a suspicion alone fails nothing") {
  const tool::Check check = answers_of(report_on({cause, {passed}, {done}}));
  CHECK(check.status == Status::passed);
  CHECK(check.message.empty());
}

TEST_CASE("a suspicion explains a wrong value") {
  const RunReport::Failure first = report_on({cause, symptom}).failures().at(0);
  CHECK(first.topic == cause.topic);
  CHECK(first.trial == "n = 10");
  CHECK(first.text ==
        "the last indices do not fit in 32 bits.\nIn the end out[8] to out[9] are never written");
}

TEST_CASE("an output that was added to as garbage is not called unwritten") {
  sim::Event garbage = cause;
  garbage.topic = topic::not_cleared;
  CHECK(
      report_on({garbage, symptom}).failures().at(0).text.ends_with("the output is still garbage"));
}

TEST_CASE("a suspicion is only offered for a kernel that runs out of time") {
  const RunReport::Failure first =
      report_on({cause, {died, "time is up", "endless-loop"}}).failures().at(0);
  CHECK(first.topic == cause.topic);
  CHECK(first.text == "time is up.\nThat may be because the last indices do not fit in 32 bits");
}

TEST_CASE("a suspicion ends with its case") {
  CHECK(report_on({cause, {new_case, "n = 11"}, symptom}).failures().at(0).topic == symptom.topic);
}

TEST_CASE("a run with no closing event has failed") {
  CHECK(report_on({{passed}}).failures().at(0).topic == "crash");
}

TEST_CASE("a time limit fails only a run that was stuck") {
  const sys::Outcome late{sys::Ending::out_of_time, 0, ""};
  CHECK(report_on({}, late, false).failures().at(0).topic == "limit");
  CHECK(answers_of(report_on({}, late, true)).status == Status::not_checked);
}

TEST_CASE("inconclusive samples fail nobody, and are counted") {
  const tool::Check check = answers_of(report_on({{sample},
                                                  {new_case, "n = 20"},
                                                  {inconclusive_sample, "it was killed"},
                                                  {inconclusive_sample, "of something else"},
                                                  {passed},
                                                  {done}}));
  CHECK(check.status == Status::passed);
  CHECK(check.message ==
        "Not checked: 2 of the 3 sampled cases, first with n = 20, because it was killed.");
}

TEST_CASE("events are read as they were written, apart from a line that is cut short") {
  const sys::ScratchFolder scratch;
  sim::EventFile file;
  file.open(scratch / "events");
  file.write(failure,
             {"hazards", "leak", "a \"text\"", {{{.file = "a.cu", .line = 3}, {.address = 16}}}});
  file.write_in_signal_handler(died, "crash", "it aborts", {{{.address = 32, .library = "/a.so"}}});
  std::ofstream(scratch / "events", std::ios::app) << R"({"event":0,"te)";

  const std::vector<Event> events = sim::read_events(scratch / "events");
  REQUIRE(events.size() == 2);
  CHECK(events[0].text == "a \"text\"");
  CHECK(events[0].places.at(0).lines.at(0) == std::pair<std::string, int>("a.cu", 3));
  CHECK(events[0].places.at(0).host.at(0).addresses == std::vector<std::uintptr_t>{16});
  CHECK(events[1].type == died);
  CHECK(events[1].places.at(0).host.at(0).library == "/a.so");
}
