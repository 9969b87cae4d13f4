#include "common/course/classroom/handout/handout.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "common/course/classroom/handout/autograder.hpp"
#include "tests/class/fixtures.hpp"

namespace classes {
namespace {

namespace fs = std::filesystem;
using Names = std::set<Path>;

template <typename Map>
Names names_in(const Map& files) {
  Names names;
  for (const auto& file : files) names.insert(file.first);
  return names;
}

// A workbook whose "grader" is its sources joined, so that it builds at once. The book's builder is
// left to the longer tests.
struct Course : SmallWorkbook {
  Course() {
    for (const char* file :
         {"common/cmake/Handout.cmake", "common/course/classroom/handout/README.md",
          "common/course/classroom/handout/grade.yml",
          "common/course/classroom/handout/gradescope/setup.sh",
          "common/course/classroom/handout/gradescope/run_autograder.sh",
          "chapters/.clang-format"}) {
      sys::write_file(root / file, sys::read_file(real_catalog().root / file));
    }
    write_all(root.path(), {{"CMakeLists.txt", project},
                            {"book/build.sh", "#!/bin/sh\nmkdir \"$3\""},
                            {"chapters/ch01/README.md", "# One"},
                            {"chapters/ch02/README.md", "# Two"},
                            {"common/parts/a.cpp", "old a;"},
                            {"common/parts/b.cpp", "old b;"}});
    permissions(root / "book/build.sh", fs::perms::owner_all);
  }

  void hand_out(const Path& archive, const std::vector<std::string>& chapters) const {
    handout_command(catalog, home / archive, chapters);
    const bool is_zip = archive.extension() == ".zip";
    sys::output_of({is_zip ? "unzip" : "tar", is_zip ? "-o" : "-xf", archive}, home.path());
  }

  std::string built_grader() const {
    sys::output_of({"cmake", "--build", "build"}, copy);
    return sys::read_file(copy / "build/grader");
  }

  static constexpr const char* project = R"(
    cmake_minimum_required(VERSION 3.25)
    include(common/cmake/Handout.cmake)
    project(Small NONE)
    file(GLOB parts CONFIGURE_DEPENDS common/parts/*.cpp)
    add_custom_command(OUTPUT grader COMMAND cat ${parts} > grader DEPENDS ${parts})
    add_custom_target(ready ALL DEPENDS grader))";

  sys::ScratchFolder home;
  Path copy = home / "cuda-workbook";
};

TEST_CASE_METHOD(SmallWorkbook, "A handout holds a chapter whose folders are links", "[handout]") {
  const sys::ScratchFolder elsewhere;
  write_all(elsewhere.path(), {{"lesson/README.md", ""},
                               {"lesson/instructor.md", ""},
                               {"checks/big_sum_test.cpp", ""},
                               {"checks/hidden/big_sum_test.cpp", ""}});
  remove_all(root / "chapters/ch02");
  create_directories(root / "tests");
  create_directory_symlink(elsewhere / "lesson", root / "chapters/ch02");
  create_directory_symlink(elsewhere / "checks", root / "tests/ch02");
  std::vector<Path> names;
  for (const auto& [name, source] : handout_files(catalog, {"ch02"})) names.push_back(name);
  CHECK(names == std::vector<Path>{"chapters/ch02/README.md", "common/cuda/check.hpp",
                                   "tests/ch02/big_sum_test.cpp"});
}

TEST_CASE_METHOD(SmallWorkbook, "A handout has no answers, and nothing private", "[handout]") {
  for (const char* file : {"solutions/ch01/add.cu",
                           "solutions/plain/ch01/add.cu",
                           "chapters/ch01/instructor.md",
                           "chapters/ch01/instructor.md.bak",
                           "chapters/ch01/.instructor.md.swp",
                           "tests/corpus/right.cu",
                           "common/templates/solution.cu.in",
                           ".git/HEAD",
                           ".ci/run",
                           "build/book/index.html",
                           "grades/grades.csv",
                           ".workbook/progress/add.json",
                           "exercises/ch01/add.cu.saved-1",
                           "tests/ch02/big_sum_test.cpp",
                           "tests/ch01/hidden/add_test.cpp",
                           "tests/ch01/Hidden-2025/add_test.cpp",
                           "tests/ch01/hidden.tar.gz",
                           "book/cuda-workbook.pdf",
                           "book/mine/teaching.html",
                           "tests/class/answers.py",
                           "tests/CMakeLists.txt",
                           "tests/ch01/my_try.cu",
                           "chapters/ch01/exam.md",
                           "chapters/ch01/key/answers.svg",
                           "chapters/drafts/exam.md",
                           "book/exam.md",
                           "common/add.cu"}) {
    sys::write_file(root / file, "private");
  }
  write_all(root.path(), {{"workbook", ""},
                          {"tests/ch01/hidden_layer_test.cpp", ""},
                          {"chapters/ch01/README.md", "![Sums](pictures/sums.svg)"},
                          {"chapters/ch01/pictures/sums.svg", ""}});
  create_directory_symlink("../../solutions/ch01", root / "chapters/ch01/solution");
  create_directory_symlink("../../solutions/ch01", root / "chapters/ch01/answers");
  create_directory_symlink("../../tests/ch01/hidden", root / "chapters/ch01/more");
  create_directory_symlink("../../tests/ch01", root / "chapters/ch01/tests");

  CHECK(names_in(handout_files(catalog, {"1"})) ==
        Names{"chapters/ch01/README.md", "chapters/ch01/pictures/sums.svg",
              "chapters/ch01/skeleton/add.cu", "chapters/ch01/tests", "common/cuda/check.hpp",
              "tests/ch01/hidden_layer_test.cpp", "workbook"});
}

TEST_CASE_METHOD(Course, "The next handout adds chapters, and replaces no work", "[handout]") {
  const Path archive = GENERATE("week.tar.gz", "week.zip");
  const std::string generator = GENERATE("Ninja", "Unix Makefiles");
  if (sys::find_program(generator == "Ninja" ? "ninja" : "make").empty()) SKIP("no " + generator);
  hand_out(archive, {"1"});
  CHECK_FALSE(exists(copy / "exercises"));
  CHECK(sys::run({copy / "book/build.sh", "", "", home / "runs"}).succeeded());
  sys::output_of({"cmake", "-B", "build", "-G", generator}, copy);
  CHECK(sys::read_file(copy / "exercises/ch01/add.cu") == "// TODO");
  CHECK(built_grader() == "old a;old b;");

  const Texts work{{"exercises/ch01/add.cu", "mine"}, {".workbook/progress/add.json", "passed"}};
  write_all(copy, work);
  // Every time in this archive is before that build.
  sys::write_file(root / "common/parts/a.cpp", "new a;");
  hand_out(archive, {});
  CHECK(built_grader() == "new a;old b;");
  CHECK(sys::read_file(copy / "exercises/ch02/big_sum.cu") == "// TODO");

  remove(root / "common/parts/b.cpp");
  hand_out(archive, {});
  CHECK(built_grader() == "new a;");
  CHECK(read_all(children(copy / ".workbook/superseded").at(0)) ==
        Texts{{"common/parts/b.cpp", "old b;"}});

  remove(copy / "exercises/ch02/big_sum.cu");
  const auto built = last_write_time(copy / "build/grader");
  built_grader();
  CHECK(exists(copy / "exercises/ch02/big_sum.cu"));
  CHECK(last_write_time(copy / "build/grader") == built);
  for (const auto& [name, text] : work) CHECK(sys::read_file(copy / name) == text);
}

TEST_CASE_METHOD(Course, "An autograder has its chapters' solutions and hidden tests",
                 "[handout]") {
  write_all(root.path(), {{"solutions/ch01/add.cu", ""},
                          {"solutions/ch02/big_sum.cu", ""},
                          {"tests/ch01/hidden/add_test.cpp", ""},
                          {"tests/ch02/hidden/big_sum_test.cpp", ""}});
  pack_autograder(catalog, home / "a.zip", {{"add"}, 7, 1200});
  sys::output_of({"unzip", "a.zip"}, home.path());
  CHECK(names_in(read_all(copy / "solutions")) == Names{"ch01/add.cu"});
  CHECK(names_in(read_all(copy / "tests")) == Names{"ch01/hidden/add_test.cpp"});
  CHECK(Assignment::load(home / "autograder.json").text() == Assignment{{"add"}, 7, 1200}.text());
  CHECK(exists(home / "setup.sh"));
  CHECK(sys::read_file(home / "run_autograder").starts_with("#!"));
  CHECK(sys::run({"test", "-x", home / "run_autograder"}).succeeded());
  CHECK_THROWS_WITH(pack_autograder(catalog, home / "a.tgz", {}), ContainsSubstring("only a zip"));
}

TEST_CASE_METHOD(Course, "An archive replaces only an earlier one of its kind", "[handout]") {
  write_all(root.path(), {{"solutions/ch01/add.cu", ""}});
  write_archive(home / "work.zip", {{"cuda-workbook/exercises/ch01/add.cu", "mine"}});
  sys::write_file(home / "notes.zip", "mine");
  for (int twice = 0; twice < 2; ++twice) {
    handout_command(catalog, home / "week.zip", {});
    pack_autograder(catalog, home / "grader.zip", {});
  }
  const Texts before = read_all(home.path());
  for (const char* file : {"work.zip", "notes.zip", "grader.zip"})
    CHECK_THROWS_WITH(handout_command(catalog, home / file, {}), ContainsSubstring("not replaced"));
  for (const char* file : {"work.zip", "notes.zip", "week.zip"})
    CHECK_THROWS_WITH(pack_autograder(catalog, home / file, {}), ContainsSubstring("not replaced"));
  CHECK(read_all(home.path()) == before);
}

TEST_CASE_METHOD(SmallWorkbook, "A wrong request for a handout says what is wrong", "[handout]") {
  CHECK_THROWS_WITH(handout_command(catalog, root / "x.tar.gz", {"add"}),
                    ContainsSubstring("whole chapters"));
  CHECK_THROWS_WITH(handout_command(catalog, root / "x.tar.gz", {"9"}),
                    ContainsSubstring("no chapter"));
  CHECK_THROWS_WITH(handout_command(catalog, root / "ch01", {}),
                    ContainsSubstring("should end in"));
  CHECK_THROWS_WITH(pack_autograder(catalog, root / "x.zip", {}),
                    ContainsSubstring("students' copy"));
}

}  // namespace
}  // namespace classes
