#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/gradescope_results.hpp"
#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/jobs/attempt.hpp"
#include "common/course/classroom/jobs/marker.hpp"
#include "tests/class/fixtures.hpp"

namespace classes {
namespace {

using tool::Check;
using tool::Status;

const Check answers_pass{"answers", "simulator", Status::passed};
const Check hazards_pass{"hazards", "simulator", Status::passed};
const Check too_slow{"speed", "gpu", Status::failed, "slow"};

const Check answers_fail{"answers", "simulator", Status::failed, "n = 0 fails"};
const Check hazards_fail{"hazards", "simulator", Status::failed, "a race"};

Mark mark_of(const std::vector<Check>& checks) {
  return {"files", "",
          tool::Result{.name = "add", .chapter = "ch01", .points = 999, .checks = checks}};
}

struct Marking : SmallWorkbook {
  Row row_for(const Mark& mark, const std::string& name = "jo") const {
    sys::write_file(book.answers("jo") / "ch01/add.cu", "an answer");
    book.save("jo", {{"add", mark}});
    return make_row(catalog, book, catalog.exercises, {name, "", {}, {}, false, "", "jo"},
                    {{}, {}, "files"});
  }

  std::string line_for(const Mark& mark, const std::string& name = "jo") const {
    return csv_line(row_for(mark, name));
  }

  void set_marking(const std::string& fields) {
    sys::write_file(root / "chapters/marking.json", R"({"format": 1, )" + fields + "}");
    catalog.exercises[0].marking = tool::Marking::load(root.path());
  }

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

  Gradebook book{root / "grades"};
};

TEST_CASE_METHOD(Marking, "Points come from the checks and today's catalog", "[marks]") {
  const Mark mark = mark_of({answers_pass, hazards_pass});
  CHECK(line_for(mark) == "\"jo\",,,graded,8,0,8,2,20,,\"feedback/jo.txt\"\r\n");
  catalog.exercises[0].points = 12.5;
  CHECK(line_for(mark).starts_with("\"jo\",,,graded,10,0,10,2.5,22.5,"));
}

TEST_CASE_METHOD(Marking, "The instructor's weights divide the points", "[marks]") {
  const Mark mark = mark_of({answers_pass, hazards_fail});
  CHECK(row_for(mark).points == 6);
  set_marking(R"("weights": {"answers": 0.1, "hazards": 0.6, "technique": 0.2, "speed": 0.1})");
  CHECK(row_for(mark).points == 3);
  set_marking(R"("weights": {"speed": 0})");
  CHECK(line_for(mark_of({answers_pass, hazards_pass})).starts_with("\"jo\",,,graded,10,0,10,0,"));
}

TEST_CASE_METHOD(Marking, "A wrong marking file names its fault", "[marks]") {
  for (const auto& [fields, cause] : std::map<std::string, std::string>{
           {R"("weights": {"hazard": 1})", "\"hazard\" is not one of"},
           {R"("weights": {"speed": -1})", "\"speed\" is -1"},
           {R"("weights": {"speed": "20"})", "must be a number"},
           {R"("weights": {"answers": 0})", "more than 0"},
           {R"("edge_case_share": 50)", "from 0 to 1"},
           {R"("edge_case": 0.5)", "\"edge_case\" is not one of"},
           {R"("format": 2)", "reads \"format\": 1"},
           {",", "parse error"}}) {
    CHECK_THROWS_WITH(set_marking(fields),
                      ContainsSubstring("marking.json") && ContainsSubstring(cause));
  }
}

TEST_CASE_METHOD(Marking, "Part marks need an answer that is right in ordinary cases", "[marks]") {
  const auto points_if_ordinarily = [&](const std::vector<Check>& checks) {
    Mark mark = mark_of({answers_fail});
    mark.ordinary = mark_of(checks).result;
    return row_for(mark).points;
  };
  CHECK(points_if_ordinarily({answers_pass, hazards_pass}) == 0);
  set_marking(R"("edge_case_share": 0.5)");
  CHECK(points_if_ordinarily({answers_pass, hazards_pass}) == 4);
  CHECK(points_if_ordinarily({answers_pass, hazards_fail}) == 3);
  CHECK(points_if_ordinarily({answers_fail, hazards_pass}) == 0);
  CHECK(points_if_ordinarily({{"answers", "simulator", Status::not_checked}}) == 0);
  CHECK(row_for(mark_of({answers_fail})).points == 0);
}

TEST_CASE_METHOD(Marking, "Gradescope gets a test for each check but speed", "[marks]") {
  const auto results = on_gradescope(mark_of({answers_pass, hazards_fail}));
  CHECK(tests_of(results) == Command{"add: answers|passed|6.0|6.0", "add: hazards|failed|0.0|2.0"});
  CHECK(results["score"] == 6);
  CHECK_THAT(results["tests"][1]["output"], ContainsSubstring("a race"));
  CHECK_THAT(results["tests"][2]["output"], ContainsSubstring("big_sum.cu is missing"));
  CHECK_THAT(results["output"], ContainsSubstring("2 points for speed are left out"));
  CHECK(tests_of(on_gradescope(mark_of({answers_fail}))) ==
        Command{"add: answers|failed|0.0|6.0", "add: hazards|failed|0.0|2.0"});
}

TEST_CASE_METHOD(Marking, "Gradescope gets no score for what was not graded", "[marks]") {
  for (const Mark& mark : {Mark{"files", "", {}, "the reference fails: its code"},
                           mark_of({{"answers", "simulator", Status::not_checked}})}) {
    const auto results = on_gradescope(mark);
    CHECK(tests_of(results) == Command{"add: no grade yet|failed"});
    CHECK_FALSE(results.contains("score"));
    CHECK_THAT(results.dump(), !ContainsSubstring("its code"));
    CHECK_THAT(results["output"], ContainsSubstring("not a zero"));
  }
  const auto results = on_gradescope(mark_of({answers_pass}));
  CHECK(tests_of(results) == Command{"add: answers|passed|6.0|6.0", "add: hazards|failed"});
  CHECK_THAT(results["tests"][1]["output"], ContainsSubstring("left out of the maximum"));
}

TEST_CASE_METHOD(Marking, "A folder of the first release opens whole", "[marks]") {
  const Gradebook old{real_catalog().root / "tests/class/first_release"};
  CHECK(old.open({}, false) == 7);
  Marks marks = old.load("jo");
  CHECK(marks["big_sum"].fault == "the grader was stopped");
  CHECK(marks["add"].gpu == "A card");
  CHECK(line_for(marks["add"]).starts_with("\"jo\",,,graded,6,0,6,0,20,"));
}

TEST_CASE_METHOD(Marking, "A running class keeps its exercises until more are asked for",
                 "[marks]") {
  const Gradebook running{root / "running"};
  tool::Catalog earlier = catalog;
  earlier.exercises.pop_back();
  SECTION("in a folder of this release") {
    create_directory(running.folder);
    running.open(7, false);
    CHECK(running.choose_exercises(earlier, {}).size() == 1);
  }
  SECTION("in a folder of the first release") {
    write_all(running.folder, {{"class.json", R"({"format": 1, "seed": 7})"},
                               {"grades.csv", csv_heading(earlier.exercises)}});
  }
  CHECK(running.open(8, true) == 8);
  CHECK(running.choose_exercises(catalog, {}).size() == 1);
  CHECK(running.choose_exercises(catalog, {"ch02"}).at(0).name == "big_sum");
  CHECK(running.choose_exercises(catalog, {}).size() == 2);
}

TEST_CASE_METHOD(Marking, "What was not checked is blank, and never 0", "[marks]") {
  CHECK(line_for({"files", "", {}, "no disk"})
            .starts_with(R"("jo",,,not graded,,0,,10,20,"add: no disk")"));
  CHECK(line_for(mark_of({{"answers", "simulator", Status::not_checked, "inline PTX"}}))
            .starts_with(R"("jo",,,not checked,,0,,10,20,"add: inline PTX")"));
  Mark stale = mark_of({answers_pass});
  stale.fingerprint = "older files";
  CHECK(line_for(stale).starts_with(R"("jo",,,not graded,,0,)"));
}

TEST_CASE_METHOD(Marking, "A name stays one field of text", "[marks]") {
  const Mark mark = mark_of({answers_pass});
  CHECK(line_for(mark, "Ó \"B\", 李").starts_with("\"Ó \"\"B\"\", 李\",,"));
  CHECK(line_for(mark, "a\r\nb").starts_with("\"a??b\",,"));
  for (const std::string formula : {"=A1", "+1", "-1", "@A1", " =A1"}) {
    CHECK(line_for(mark, formula).starts_with("\"'" + formula + "\",,"));
  }
}

TEST_CASE_METHOD(Marking, "A failure stands only if the reference solution passes", "[marks]") {
  const Check no_build{"build", "nvcc", Status::failed, "cuda_runtime.h is missing"};
  Mark mark = mark_of({no_build});
  compare_with_reference(mark, mark_of({answers_pass, hazards_pass}));
  CHECK(line_for(mark).starts_with("\"jo\",,,graded,0,"));
  compare_with_reference(mark, mark_of({no_build}));
  CHECK_FALSE(mark.result);
  CHECK_THAT(mark.fault, ContainsSubstring("cuda_runtime.h is missing"));

  mark = mark_of({answers_pass, hazards_pass, too_slow});
  CHECK(line_for(mark).starts_with("\"jo\",,,graded,8,0,8,0,"));
  compare_with_reference(mark, mark_of({answers_pass, hazards_pass, too_slow}));
  CHECK(line_for(mark).starts_with("\"jo\",,,graded,8,0,8,2,"));
}

TEST_CASE("A kill from outside is put down to the machine, and a crash is not", "[marks]") {
  const auto trouble = [](const std::string& message) {
    return machine_trouble({.name = "add",
                            .chapter = "ch01",
                            .checks = {{"answers", "simulator", Status::failed, message}}});
  };
  CHECK_FALSE(trouble("the program is ended by a signal (Killed)").empty());
  CHECK(trouble("the program is ended by a signal (Segmentation fault)").empty());
}

TEST_CASE_METHOD(Marking, "A folder keeps its seed, and other folders are left alone", "[marks]") {
  const FolderLock lock(book.folder);
  CHECK(book.open(7, false) == 7);
  CHECK(book.open({}, true) == 7);
  CHECK_THROWS_WITH(book.open(8, false), ContainsSubstring("--regrade"));
  CHECK(book.open(8, true) == 8);
  CHECK_THROWS_WITH(Gradebook{root.path()}.open({}, false), ContainsSubstring("holds other files"));
  sys::write_file(book.results() / "jo.json", R"({"format": 2})");
  CHECK_THROWS_WITH(book.load("jo"), ContainsSubstring("has format 2"));
}

}  // namespace
}  // namespace classes
