// The entry point of every exercise's test program.
#include <algorithm>
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#include <cstdio>
#include <cstdlib>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"
#include "common/simulator/include/config.hpp"

namespace {

using namespace grading;

// Takes the place of Catch2's console output, which leaves that to the student's printf.
class EventReporter : public Catch::StreamingReporterBase {
 public:
  using StreamingReporterBase::StreamingReporterBase;

  static std::string getDescription() {  // NOLINT(readability-identifier-naming): Catch2's name
    return "Writes events for the workbook program";
  }

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    StreamingReporterBase::testCaseStarting(test);
    const auto tagged = [&](std::string_view name) {
      return std::ranges::count(test.tags, Catch::Tag({name.data(), name.size()})) != 0;
    };
    options().kind = tagged(kind::technique) ? kind::technique
                     : tagged(kind::speed)   ? kind::speed
                                             : kind::answers;
    options().as_graph = tagged("graph");
    options().is_large = tagged("large") || tagged("gpu") || tagged("search");
    report_event(options().is_large ? sim::EventType::large_test : sim::EventType::test,
                 options().kind);
  }

  // What the student's code throws is caught in Trial, so this is not the student's doing.
  void assertionEnded(const Catch::AssertionStats& stats) override {
    if (stats.assertionResult.getResultType() == Catch::ResultWas::ThrewException) {
      report_event(sim::EventType::not_checked, std::string(stats.assertionResult.getMessage()));
    }
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    if (stats.totals.assertions.allPassed() && stats.totals.assertions.passed > 0) {
      report_event(sim::EventType::passed);
    }
    StreamingReporterBase::testCaseEnded(stats);
  }
};

const auto add_choice = [](const std::string& setting) {
  const std::size_t equals = setting.find('=');
  options().chosen[setting.substr(0, equals)] = std::stoull(setting.substr(equals + 1));
  return Catch::Clara::ParserResult::ok(Catch::Clara::ParseResultType::Matched);
};

// Each filter on the command line is a stage. The later ones run only if the first passes.
bool run_stages(Catch::Session& session) {
  const Catch::ConfigData given = session.configData();
  bool passed = true;
  for (const std::string& filter : given.testsOrTags) {
    Catch::ConfigData stage = given;
    stage.testsOrTags = {filter};
    stage.allowZeroTests = true;
    session.useConfigData(stage);
    passed = session.run() == 0 && passed;
    if (!passed && filter == given.testsOrTags.front()) break;
  }
  return passed;
}

}  // namespace

CATCH_REGISTER_REPORTER("events", EventReporter)

int main(int argc, char** argv) try {
  using Catch::Clara::Opt;
  Catch::Session session;
  session.cli(session.cli() | Opt(options().seed, "number")["--seed"]("seed for the inputs") |
              Opt(options().report_file, "file")["--report"]("where the events go") |
              Opt(options().coverage_file, "file")["--coverage"]("where to list what has run") |
              Opt(options().sanitized)["--sanitized"]("running under compute-sanitizer") |
              Opt(options().debugging)["--debugging"]("running under a debugger") |
              Opt(options().unoptimised)["--unoptimised"]("the kernels were compiled with -G") |
              Opt(Catch::Clara::accept_many, add_choice, "name=number")["--set"]("for [.run]"));
  if (session.applyCommandLine(argc, argv) != 0) return EXIT_FAILURE;
  if (session.configData().listTags) return session.run();
  const sim::Config config = sim::Config::from_environment();
  options().large_card = config.large_card;
  options().sm_75 = config.architecture == 75;
  if (!options().report_file.empty()) open_report(options().report_file);
  setlinebuf(stdout);  // what is printed before a crash is still seen
  backend::start();
  const bool passed = run_stages(session);
  report_event(sim::EventType::done);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  report_event(sim::EventType::not_checked, error.what());
  return EXIT_FAILURE;
}
