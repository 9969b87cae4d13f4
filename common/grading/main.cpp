// The entry point of a judge: the program that holds a chapter's tests.
#include <algorithm>
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/remote/runner.hpp"
#include "common/grading/remote/shared_memory.hpp"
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

// A filter that leaves out the files of the chapter's other exercises.
std::string without_others(const std::string& exercise) {
  std::set<std::string> files;
  for (const Catch::TestCaseInfo* test :
       Catch::getRegistryHub().getTestCaseRegistry().getAllInfos())
    files.insert(std::filesystem::path(test->lineInfo.file).stem());
  std::string filter;
  for (const std::string& file : files) {
    if (file.ends_with("_test") && file != exercise + "_test") filter += "~[#" + file + ']';
  }
  return filter;
}

// Each filter on the command line is a stage. The later ones run only if the first passes.
bool run_stages(Catch::Session& session, const std::string& exercise) {
  const Catch::ConfigData given = session.configData();
  bool passed = true;
  for (const std::string& filter : given.testsOrTags) {
    Catch::ConfigData stage = given;
    stage.testsOrTags = {filter + without_others(exercise)};
    stage.filenamesAsTags = filter == given.testsOrTags.front();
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
  std::string exercise;
  std::string runner;
  std::string answer;
  bool must_confine = false;
  session.cli(session.cli() | Opt(exercise, "name")["--exercise"]("whose tests to run") |
              Opt(runner, "program")["--runner"]("what holds the student's code") |
              Opt(answer, "library")["--answer"]("the student's code") |
              Opt(must_confine)["--confined"]("stop if the runner cannot be confined") |
              Opt(options().seed, "number")["--seed"]("seed for the inputs") |
              Opt(options().report_file, "file")["--report"]("where the events go") |
              Opt(options().coverage_file, "file")["--coverage"]("where to list what has run") |
              Opt(options().sanitized)["--sanitized"]("running under compute-sanitizer") |
              Opt(options().debugging)["--debugging"]("running under a debugger") |
              Opt(options().unoptimised)["--unoptimised"]("the kernels were compiled with -G") |
              Opt(Catch::Clara::accept_many, add_choice, "name=number")["--set"]("for [.run]"));
  if (session.applyCommandLine(argc, argv) != 0) return EXIT_FAILURE;
  if (session.configData().listTags) return run_stages(session, exercise) ? 0 : 1;
  const sim::Config config = sim::Config::from_environment();
  options().large_card = config.large_card;
  options().sm_75 = config.architecture == 75;
  if (!options().report_file.empty()) open_report(options().report_file);
  setlinebuf(stdout);  // what is printed before a crash is still seen
  remote::shared_file();
  backend::start();
  if (!runner.empty()) remote::start(runner, answer, must_confine);
  const bool passed = run_stages(session, exercise);
  report_event(sim::EventType::done);
  std::fflush(nullptr);
  std::_Exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);  // threads may still be serving the runner
} catch (const std::exception& error) {
  report_event(sim::EventType::not_checked, error.what());
  return EXIT_FAILURE;
}
