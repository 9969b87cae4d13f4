// Large numbers in the grader's messages are written out, and not as 2.22e+04.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <thread>

#include "common/grading/report.hpp"
#include "common/grading/speed.hpp"
#include "common/support/files.hpp"

using namespace grading;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a high speed is written out in full") {
  const sys::ScratchFolder folder;
  open_report(folder / "report");
  const Rival rival{"a sleeper", [] { std::this_thread::sleep_for(5ms); }};
  expect_speed([] { return 1e-6; }, {rival}, {0.0222, "GFLOP/s"});

  const std::string report = sys::read_file(folder / "report");
  CHECK_THAT(report, ContainsSubstring("22,200 GFLOP/s, "));
  CHECK_THAT(report, ContainsSubstring("0 times the speed of a sleeper"));
  CHECK_THAT(report, !ContainsSubstring("e+"));
}
