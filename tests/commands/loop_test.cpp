// The board, hint, solution, reset and watch.
#include "tests/commands/student.hpp"

TEST_CASE_METHOD(Student, "the board follows the student's work") {
  CHECK_THAT(workbook({}).output, ContainsSubstring("Next: " + first.name));
  sys::write_file(file(first), sys::read_file(solution(first)));
  CHECK_THAT(workbook({}).output, ContainsSubstring("not graded yet"));
  CHECK(workbook({"grade", first.name}).succeeded());
  CHECK_THAT(workbook({}).output,
             ContainsSubstring("passed") && ContainsSubstring("Next: " + second.name));
  touch(first);
  CHECK_THAT(workbook({}).output,
             ContainsSubstring("edited since graded") && ContainsSubstring("Next: " + first.name));
}

TEST_CASE_METHOD(Student, "hints come one at a time") {
  CHECK_THAT(workbook({"hint"}).output,
             ContainsSubstring("hint 1 of 3") && !ContainsSubstring("hint 2"));
  CHECK_THAT(workbook({"hint"}).output,
             ContainsSubstring("hint 2 of 3") && !ContainsSubstring("hint 3"));
  workbook({"hint"});
  CHECK_THAT(workbook({"hint"}).output, ContainsSubstring("That is the last"));
  CHECK_THAT(workbook({"hint", second.name}).output, !ContainsSubstring("hint 2"));
}

TEST_CASE_METHOD(Student, "solution shows the plain answer where there is one") {
  const sys::Command show{"solution", first.name, "--anyway"};
  const sys::Path tuned = "solutions" / first.file();
  sys::write_file(root / tuned, "tuned code");
  CHECK_THAT(workbook(show).output,
             ContainsSubstring("tuned code") && !ContainsSubstring("Further reading"));
  sys::write_file(root / "solutions/plain" / first.file(), "plain code");
  CHECK_THAT(workbook(show).output, ContainsSubstring("plain code") &&
                                        !ContainsSubstring("tuned code") &&
                                        ContainsSubstring("Further reading: " + tuned.string()));
  CHECK_THAT(workbook({"solution", first.name}).output, !ContainsSubstring("plain code"));
}

TEST_CASE_METHOD(Student, "the plain answers are graded without the exercises that have none") {
  sys::write_file(root / "solutions/plain" / first.file(), sys::read_file(solution(first)));
  const sys::Outcome outcome = workbook({"grade", "--from", "solutions/plain"});
  CHECK(outcome.succeeded());
  CHECK_THAT(outcome.output, ContainsSubstring("1 of 1 passed"));
}

TEST_CASE_METHOD(Student, "reset keeps every version of the student's") {
  for (const char* version : {"one", "two"}) {
    sys::write_file(file(first), version);
    CHECK(workbook({"reset", first.name}).succeeded());
  }
  CHECK(sys::read_file(file(first)) == sys::read_file(catalog.skeleton(first)));
  CHECK(sys::read_file(file(first).string() + ".saved-1") == "one");
  CHECK(sys::read_file(file(first).string() + ".saved-2") == "two");
}

TEST_CASE_METHOD(Student, "progress in format 1 opens and a newer or damaged file is left alone") {
  const sys::Path progress = root / ".workbook/progress" / (first.name + ".json");
  sys::write_file(progress, R"({"format": 1, "hints_seen": 1, "result": {"name": "", "chapter": "",
      "status": "passed", "points": 7, "ungraded_points": 2, "max_points": 10, "explanation": "",
      "checks": [{"kind": "build", "on": "nvcc", "status": "passed", "message": ""}], "sources": {}}})");
  CHECK_THAT(workbook({}).output, ContainsSubstring(" 7/"));
  CHECK_THAT(workbook({"hint", first.name}).output, ContainsSubstring("hint 2 of 3"));
  for (const std::string content : {R"({"format": 2})", "{"}) {
    sys::write_file(progress, content);
    const sys::Outcome outcome = workbook({"hint", first.name});
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.output, ContainsSubstring(first.name + ".json"));
    CHECK(sys::read_file(progress) == content);
  }
}

TEST_CASE_METHOD(Student, "watch grades on a save and moves on after a pass") {
  copy_file(solution(first), root / "answer.cu");
  const sys::Outcome outcome = shell("file=exercises/" + first.file().string() + R"(
      watching() { until [[ $(grep -c Watching log) == "$1" ]]; do sleep 0.1; done; }
      touch log; build/workbook watch >>log &
      watching 1; cp answer.cu "$file"; watching 2; kill -INT $!; wait; cat log)");
  CHECK_THAT(outcome.output, ContainsSubstring(first.name + ": passed") &&
                                 ContainsSubstring(second.name + ": not started"));
}

TEST_CASE_METHOD(Student, "watch takes single keys in a terminal, and leaves it as it was") {
  const tool::Exercise adding = catalog.select_one("vector_add");
  copy_file(solution(adding), root / "answer.cu");
  const sys::Outcome outcome = shell("file=exercises/" + adding.file().string() + R"(
      watching() { until [[ $(grep -c Watching log) == "$1" ]]; do sleep 0.1; done; }
      touch log
      { watching 1; printf h; watching 2; printf l; watching 3; cp answer.cu "$file"
        watching 4; printf p; watching 5; printf n; watching 6; printf q
        until grep -q status log; do sleep 0.1; done; } |
        script --quiet --flush --command 'build/workbook watch vector_add; s=$?; stty -a; echo status $s' /dev/null >>log
      cat log)");
  for (const char* text : {"hint 1 of 3", "first_launch", "Estimates for vector_add",
                           "Next: fast_add", " icanon", " echo ", "status 0"})
    CHECK_THAT(outcome.output, ContainsSubstring(text));
}

TEST_CASE_METHOD(Student, "a solution is shown after a pass, or on request") {
  const std::string reference = sys::read_file(solution(first));
  CHECK_THAT(workbook({"solution", first.name, "--anyway"}).output,
             ContainsSubstring("your instructor keeps it"));
  create_directory_symlink(catalog.root / "solutions", root / "solutions");
  CHECK_THAT(workbook({"solution", first.name}).output,
             ContainsSubstring("--anyway") && !ContainsSubstring(reference));
  CHECK_THAT(workbook({"solution", first.name, "--anyway"}).output, ContainsSubstring(reference));
  sys::write_file(file(first), reference);
  REQUIRE(workbook({"grade", first.name}).succeeded());
  CHECK_THAT(workbook({"solution", first.name}).output, ContainsSubstring(reference));
}

TEST_CASE_METHOD(Student, "a skeleton with other comments is still not started") {
  sys::write_file(file(first),
                  "// TODO: as an earlier release put it\r\n" + sys::read_file(file(first)));
  CHECK_THAT(workbook({"grade", first.name}).output, ContainsSubstring("not started"));
}
