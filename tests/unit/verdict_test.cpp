// How the runs of an answer's tests add up.
#include "common/course/judge/verdict.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/course/judge/run_report.hpp"

namespace {

using tool::Check;
using tool::RunChecks;
using tool::Status;
using enum tool::Purpose;
using Topics = std::vector<std::string>;

Check failed(const std::string& kind, const std::string& topic) {
  return {kind, "simulator", Status::failed, "With n = 5, it fails.", topic};
}

const Check right{"answers", "simulator", Status::passed};
const Check safe{"hazards", "simulator", Status::passed};
const Check race = failed("hazards", "race-in-block");
const Check wrong = failed("answers", "wrong-value");

// Those of the failures, in order.
Topics topics_after(const std::vector<Check>& first, const RunChecks& later) {
  Topics topics;
  for (const Check& check : tool::verdict({{tool::Purpose::main, first}, later})) {
    if (check.status == Status::failed) topics.push_back(check.topic);
  }
  return topics;
}

std::string note_after_search(const Check& searched) {
  const Check answers = tool::verdict({{tool::Purpose::main, {right}}, {search, {searched}}}).at(0);
  REQUIRE(answers.status == Status::passed);
  return answers.message;
}

}  // namespace

TEST_CASE("a failure without optimisation replaces the one of its kind") {
  CHECK(topics_after({wrong, safe}, {unoptimised, {failed("answers", "unset-variable")}}) ==
        Topics{"unset-variable"});
  CHECK(topics_after({wrong, safe}, {unoptimised, {race}}) ==
        Topics{"race-in-block", "wrong-value"});
}

TEST_CASE("a hazard stays in front of a wrong answer that a later run finds") {
  for (const auto purpose : {unoptimised, search, other_card})
    CHECK(topics_after({race, right}, {purpose, {wrong}}) ==
          Topics{"race-in-block", "wrong-value"});
}

TEST_CASE("running out of time without optimisation shows nothing") {
  CHECK(topics_after({right, safe}, {unoptimised, {failed("answers", "endless-loop")}}).empty());
  CHECK(topics_after({right, safe}, {search, {failed("answers", "endless-loop")}}) ==
        Topics{"endless-loop"});
}

TEST_CASE("a failure at a smaller size stands") {
  for (const auto purpose : {search, other_card}) {
    CHECK(topics_after({wrong, safe}, {purpose, {race}}) == Topics{"wrong-value"});
    CHECK(topics_after({race, right}, {purpose, {failed("hazards", "leak")}}) ==
          Topics{"race-in-block"});
  }
  CHECK(topics_after({failed("technique", "uncoalesced"), right, safe}, {search, {race}}) ==
        Topics{"uncoalesced", "race-in-block"});
}

TEST_CASE("a search that is not finished fails nobody, and says so") {
  CHECK(note_after_search(failed("answers", "limit")) ==
        "Not checked: some large sizes and rare paths. With n = 5, it fails.");
  CHECK(note_after_search({"answers", "simulator", Status::not_checked, "there is no room"}) ==
        "Not checked: some large sizes and rare paths: there is no room.");
  CHECK(note_after_search({"answers", "simulator", Status::passed, "A note."}) == "A note.");
}

TEST_CASE("an exercise with no search has no note about one") {
  const tool::RunReport report({{sim::EventType::done}}, {}, false);
  CHECK(note_after_search(report.unfailed("answers", "simulator")).empty());
}
