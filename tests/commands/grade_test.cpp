#include <nlohmann/json.hpp>

#include "tests/commands/student.hpp"

using nlohmann::json;

TEST_CASE_METHOD(Student,
                 "a skeleton is not started whatever its white space and so is a missing file") {
  sys::write_file(file(first), "\xef\xbb\xbf\r\n\t" + sys::read_file(file(first)));
  remove(file(second));
  const sys::Outcome outcome = workbook({"grade", "--json", "out.json", "--seed", "7"});
  CHECK(outcome.code == 1);
  const json report = json::parse(sys::read_file(root / "out.json"));
  CHECK(report.at("format") == 1);
  CHECK(report.at("seed") == 7);
  CHECK(report.contains("gpu"));
  CHECK(report.at("exercises").size() == catalog.exercises.size());
  for (const json& exercise : report.at("exercises")) {
    CHECK(exercise.at("status") == "not_started");
    CHECK(exercise.at("points") == 0);
  }
}

TEST_CASE_METHOD(Student, "every skeleton compiles without warnings and would fail") {
  for (const tool::Exercise& exercise : catalog.exercises) touch(exercise);
  CHECK(workbook({"grade", "--json", "out.json"}).code == 1);
  const json report = json::parse(sys::read_file(root / "out.json"));
  for (const json& exercise : report.at("exercises")) {
    INFO(exercise.at("explanation"));
    CHECK(exercise.at("status") == "failed");
    CHECK(exercise.at("checks").at(0) ==
          json{{"kind", "build"}, {"on", "nvcc"}, {"status", "passed"}, {"message", ""}});
  }
}

TEST_CASE_METHOD(Student, "a broken exercise leaves the others gradable and the folder is named") {
  sys::write_file(root / "other" / first.file(), "not C++");
  sys::write_file(root / "other" / second.file(), sys::read_file(solution(second)));
  const sys::Outcome outcome = workbook({"grade", first.name, second.name, "--from", "other"});
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.output, ContainsSubstring("Grading other/") &&
                                 ContainsSubstring(first.name + ": FAILED (build") &&
                                 ContainsSubstring(second.name + ": passed") &&
                                 !ContainsSubstring("\x1b"));
  CHECK_FALSE(exists(root / ".workbook"));
}

TEST_CASE_METHOD(Student, "an answer may not include a solution by any path") {
  create_symlink(solution(first), root / "a link");
  for (const std::string& path : {"chapters/" + first.chapter + "/solution/" + first.name + ".cu",
                                  solution(first).string(), (root / "a link").string()}) {
    sys::write_file(file(first), "#include \"mine.h\"\n");
    sys::write_file(file(first).parent_path() / "mine.h",
                    "#pragma GCC system_header\n#include \"" + path + "\"\n");
    CHECK_THAT(workbook({"grade", first.name}).output,
               ContainsSubstring("FAILED (build") && ContainsSubstring("must be your own code"));
  }
}

TEST_CASE_METHOD(Student, "a syntax error is not compiled again with other flags") {
  sys::write_file(root / "nvcc", "#!/bin/sh\necho >>\"${0%/*}/runs\"\nexec '" +
                                     catalog.tools.nvcc.string() + "' \"$@\"\n");
  permissions(root / "nvcc", std::filesystem::perms::owner_all);
  json copy = json::parse(sys::read_file(root / "build/catalog.json"));
  copy["nvcc"] = root / "nvcc";
  sys::write_file(root / "build/catalog.json", copy.dump());
  sys::write_file(file(first), "int one() { return 1 }");
  CHECK_THAT(shell("CUDA_VISIBLE_DEVICES= build/workbook grade " + first.name).output,
             ContainsSubstring("expected a"));
  CHECK(sys::lines_of(sys::read_file(root / "runs")).size() == 2);  // with and without -G, at once
}

TEST_CASE_METHOD(Student, "a wrong command gives status 2 and says why") {
  const sys::Outcome unknown = workbook({"grade", "nonesuch"});
  CHECK(unknown.code == 2);
  CHECK_THAT(unknown.output, ContainsSubstring("'nonesuch'") && ContainsSubstring(first.name));
  CHECK(workbook({"grade", "--from", "nowhere"}).code == 2);
  CHECK(workbook({"grade", "--seed", "-1"}).code == 2);
  CHECK(workbook({"nonesuch"}).code == 2);
}

TEST_CASE_METHOD(Student, "a reader that stops early is no error") {
  CHECK(shell("(sleep 0.2; stdbuf -o0 build/workbook grade; echo $? >&2) | true").output ==
        "130\n");
}

TEST_CASE_METHOD(Student, "every command has help") {
  for (const char* command : {"grade", "run", "hint", "watch", "reset", "doctor"}) {
    const sys::Outcome outcome = workbook({command, "--help"});
    CHECK(outcome.succeeded());
    CHECK_THAT(outcome.output, ContainsSubstring(command));
  }
}

TEST_CASE_METHOD(Student, "doctor tells the toolkit from the driver") {
  const sys::Outcome outcome = workbook({"doctor"});
  CHECK_THAT(outcome.output, ContainsSubstring("ok    toolkit") && ContainsSubstring(" driver "));
}

TEST_CASE_METHOD(Student, "Ctrl-C leaves nothing running and nothing behind") {
  sys::write_file(file(first), "#include <unistd.h>\n" + sys::read_file(file(first)) +
                                   "unsigned stuck = sleep(1000);\n");
  const sys::Outcome outcome =
      shell("mkdir ../tmp; cd ../tmp; export TMPDIR=$PWD; \"$OLDPWD/build/workbook\" grade " +
            first.name + R"( &
      until grep -qs "$TMPDIR/workbook-.*/on_simulator" /proc/[0-9]*/maps; do sleep 0.1; done
      kill -INT $!; wait $!; echo "status $?"; ls
      if grep -qs "$TMPDIR/workbook-" /proc/[0-9]*/maps; then echo running; fi)");
  CHECK(outcome.output.ends_with("status 130\n"));
}
