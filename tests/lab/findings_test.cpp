#include "common/lab/measure/findings.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace lab;

namespace {

// The values at x = 1, 2, 3 and so on.
Series series_of(const std::vector<double>& values) {
  Series series;
  for (const double value : values) {
    series.points.push_back({"", series.points.size() + 1.0, 0, value});
  }
  return series;
}

}  // namespace

TEST_CASE("A series wins from the size after its last loss") {
  const Series rival = series_of({5, 5, 5, 5});
  CHECK(wins(series_of({9, 1, 9, 1}), rival, "n") == "from n = 4");
  CHECK(wins(series_of({9, 1, 1, 1, 9}), rival, "n") == "from n = 2");  // the rival stops at 4
  CHECK(wins(series_of({1, 1, 1, 1}), rival, "n") == "everywhere");
  CHECK(wins(series_of({9, 9, 5, 9}), rival, "n") == "nowhere");
  CHECK(wins(series_of({9, 1, 1, 9}), rival, "n") == "only at some sizes");
}

TEST_CASE("A sentence about a series that was skipped is left out") {
  const Series there = series_of({2});
  CHECK(say("It is {}.", {figure(there.last().value)}) == "It is 2.00.");
  CHECK(say("It is {}.", {figure(Series().last().value)}).empty());
  CHECK(say("It wins {}.", {wins(Series(), there, "n")}).empty());
}
