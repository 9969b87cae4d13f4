// How a test program's events become a verdict, for cases that only a GPU can run.
#include "common/grading/report.hpp"

#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <functional>

#include "common/tool/test_run.hpp"

using namespace grading;

namespace {

const Finding cause{"past-32-bits", "the last indices do not fit in 32 bits"};
const Finding symptom{"tail-unwritten", "out[8] to out[9] are never written"};

// The verdict on one test, whose case with n = 10 has a suspicion and goes on with `rest`.
tool::Check verdict_on(const std::function<void(const sys::Path& report)>& rest) {
  const tool::Catalog catalog = tool::Catalog::load(BUILD_FOLDER);
  const tool::Exercise& exercise = catalog.exercises.front();
  const tool::Answer answer(catalog, exercise, catalog.root / "solutions");
  const tool::TestRun run{"gpu", answer.scratch() / "tests", {}, {"answers"}};
  const sys::Path report = answer.scratch() / "tests.report";
  open_report(report);
  report_event("test", "answers");
  report_event("case", "n = 10");
  suspect(cause);
  rest(report);
  return tool::read_report(run, answer, {}).front();
}

}  // namespace

TEST_CASE("a suspicion alone fails nothing") {
  const tool::Check check = verdict_on([](const auto&) {
    report_event("passed");
    report_event("done");
  });
  CHECK(check.status == tool::Status::passed);
  CHECK(check.message.empty());
}

TEST_CASE("a suspicion explains a wrong value") {
  const tool::Check check = verdict_on([](const auto&) { report_finding("answers", symptom); });
  CHECK(check.topic == cause.topic);
  CHECK(check.message ==
        "With n = 10, the last indices do not fit in 32 bits.\n"
        "In the end out[8] to out[9] are still garbage.");
}

TEST_CASE("a suspicion is only offered for a kernel that runs out of time on a GPU") {
  const tool::Check check = verdict_on([](const sys::Path& report) {
    std::ofstream(report, std::ios::app)
        << R"({"event":"died","topic":"endless-loop","text":"time is up","where":[0,0]})" << '\n';
  });
  CHECK(check.topic == cause.topic);
  CHECK(check.message ==
        "With n = 10, time is up.\n"
        "That may be because the last indices do not fit in 32 bits.");
}

TEST_CASE("a suspicion ends with its case") {
  const tool::Check check = verdict_on([](const auto&) {
    report_event("case", "n = 11");
    report_finding("answers", symptom);
  });
  CHECK(check.topic == symptom.topic);
}
