#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/gradescope_results.hpp"
#include "tests/class/marking.hpp"

namespace classes {
namespace {

struct Gradescope : Marking {
  nlohmann::ordered_json on_gradescope(const Mark& mark) const {
    return gradescope_results(catalog, row_for(mark).cells, {}, book.answers("jo"), 7);
  }

  // name|status|score|maximum, for each test of `add`.
  static Command tests_of(const nlohmann::ordered_json& results) {
    Command lines;
    for (const auto& test : results.at("tests")) {
      const std::string name = test.at("name");
      if (!name.starts_with("add")) continue;
      lines.push_back(name + "|" + test.at("status").get<std::string>());
      if (test.contains("score"))
        lines.back() += "|" + test["score"].dump() + "|" + test["max_score"].dump();
    }
    return lines;
  }
};

TEST_CASE_METHOD(Gradescope, "Gradescope gets a test for each check but speed", "[gradescope]") {
  const auto results = on_gradescope(mark_of({answers_pass, hazards_fail}));
  CHECK(tests_of(results) == Command{"add: answers|passed|6.0|6.0", "add: hazards|failed|0.0|2.0"});
  CHECK(results["score"] == 6);
  CHECK_THAT(results["tests"][1]["output"], ContainsSubstring("a race"));
  CHECK_THAT(results["tests"][2]["output"], ContainsSubstring("big_sum.cu is missing"));
  CHECK_THAT(results["output"], ContainsSubstring("2 points for speed are left out"));
  CHECK(tests_of(on_gradescope(mark_of({answers_fail}))) ==
        Command{"add: answers|failed|0.0|6.0", "add: hazards|failed|0.0|2.0"});
}

TEST_CASE_METHOD(Gradescope, "On Gradescope the text has the same points as the score",
                 "[gradescope]") {
  const Mark right = mark_of({answers_pass, hazards_pass});
  CHECK_THAT(on_gradescope(right)["tests"][0]["output"], ContainsSubstring("(8 of 8 points)"));

  catalog.exercises[0].judges.hidden_on_simulator = "hidden_judge";
  Mark mark = mark_of({answers_fail});
  mark.as_students_see = right.result;
  const auto results = on_gradescope(mark);
  CHECK(results["score"] == 0);
  CHECK_THAT(results["tests"][0]["output"],
             ContainsSubstring("public tests only") && !ContainsSubstring("points"));
  CHECK_THAT(results["tests"][2]["output"], ContainsSubstring("0 of 8 points"));
}

TEST_CASE_METHOD(Gradescope, "Gradescope says so where a check that could not run scores 0",
                 "[gradescope]") {
  auto results = on_gradescope(mark_of({answers_pass}));
  CHECK(tests_of(results) == Command{"add: answers|passed|6.0|6.0", "add: hazards|failed|0.0|2.0"});
  SECTION("or a whole exercise") {
    results = on_gradescope(mark_of({{"answers", "simulator", Status::not_checked}}));
    CHECK(results["score"] == 0);
  }
  SECTION("for one check") { CHECK(results["score"] == 6); }
  CHECK_THAT(results["tests"][1]["output"], ContainsSubstring("counts it as 0"));
  CHECK(results["output"].get<std::string>().starts_with("THIS SCORE IS INCOMPLETE"));
  CHECK(results["extra_data"]["needs_an_instructor"].dump() == R"(["add"])");
}

}  // namespace
}  // namespace classes
