#include "common/course/classroom/handout/autograder.hpp"
#include "tests/class/marking.hpp"

namespace classes {
namespace {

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

TEST_CASE_METHOD(Marking, "A folder of the first release opens whole", "[marks]") {
  const Gradebook old{real_catalog().root / "tests/class/first_release"};
  CHECK(old.open({}, false) == 7);
  Marks marks = old.load("jo");
  CHECK(marks["big_sum"].fault == "the grader was stopped");
  CHECK(marks["add"].gpu == "A card");
  CHECK(line_for(marks["add"]).starts_with("\"jo\",,,graded,6,0,6,0,20,"));
}

TEST_CASE("The files of the second release open whole", "[marks]") {
  const Path folder = real_catalog().root / "tests/class/second_release";
  const Assignment assignment = Assignment::load(folder / "autograder.json");
  CHECK(assignment.text() == Assignment{{"ch02"}, 7, 1200}.text());

  // An answer that is wrong only for n = 0, with a share of 0.5 for that.
  const sys::ScratchFolder scratch;
  const Gradebook book{scratch / "grades"};
  copy(folder / "grades", book.folder, std::filesystem::copy_options::recursive);
  tool::Exercise exercise = real_catalog().select_one("vector_add");
  exercise.marking = tool::Marking::load(folder);
  sys::write_file(book.answers("jo") / exercise.file(), "an answer");
  CHECK(book.open({}, false) == 7);
  const Intake intake{{}, {}, book.load("jo").at("vector_add").fingerprint};
  CHECK(make_row(real_catalog(), book, {exercise}, {"jo", "", {}, {}, false, "", "jo"}, intake)
            .points == 4);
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

TEST_CASE_METHOD(Marking, "A blank is never put to the student as points", "[marks]") {
  const Row row = row_for({"files", "", {}, "no disk"});
  Scale scale;
  scale.add(row);
  CHECK(
      feedback(catalog, book, row, scale, 7).starts_with("jo: no total yet, which is not a zero"));
}

TEST_CASE_METHOD(Marking, "Points that could be graded for nobody are left out", "[marks]") {
  const Row right = row_for(mark_of({answers_pass, hazards_pass}));
  Mark on_gpu = mark_of({answers_fail});
  Scale scale;
  scale.add(row_for(on_gpu));
  CHECK(scale.out_of() == 18);
  on_gpu.gpu = "A card";

  SECTION("but not those that nobody reached") {
    scale.add(row_for(on_gpu));
    CHECK(scale.out_of() == 20);
  }
  SECTION("and the feedback says so") {
    scale.add(right);
    CHECK(scale.out_of() == 18);
    CHECK(scale.still_open(right) == 0);
    CHECK_THAT(feedback(catalog, book, right, scale, 7), ContainsSubstring("grade is out of 18"));
  }
  SECTION("and those that somebody had graded stay open for the rest") {
    on_gpu.result = mark_of({answers_pass, hazards_pass, too_slow}).result;
    scale.add(right);
    scale.add(row_for(on_gpu));
    CHECK(scale.out_of() == 20);
    CHECK(scale.still_open(right) == 2);
  }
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
