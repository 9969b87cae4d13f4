// No command replaces a file that is not its own earlier output.
#include "tests/commands/student.hpp"

TEST_CASE_METHOD(Student, "an output never replaces a file of the user's") {
  sys::write_file(root / "mine.cu", "int main() {}");
  sys::write_file(root / "page.html", "<!DOCTYPE html>\n<title>Profile of me</title>");
  create_symlink("mine.cu", root / "link.json");
  for (int twice = 0; twice < 2; ++twice)
    CHECK(workbook({"grade", "--json", "grades.json"}).code == 1);

  for (const sys::Command& command :
       std::vector<sys::Command>{{"grade", "--json", "mine.cu"},
                                 {"grade", "--json", "link.json"},
                                 {"profile", "--html", "mine.cu", "other.cu"},
                                 {"profile", "--html", "page.html", "mine.cu"},
                                 {"profile", "--json", "grades.json", "mine.cu"}}) {
    const std::string before = sys::read_file(root / command[2]);
    const sys::Outcome outcome = workbook(command);
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.output, ContainsSubstring(command[2] + " already exists"));
    CHECK(sys::read_file(root / command[2]) == before);
  }
}

TEST_CASE_METHOD(Student, "two outputs may not have one path") {
  create_symlink("out", root / "link");
  for (const char* other : {"out", "exercises/../out", "link"}) {
    CHECK_THAT(workbook({"profile", first.name, "--json", "out", "--html", other}).output,
               ContainsSubstring("cannot both be written"));
  }
}

TEST_CASE_METHOD(Student, "an output may replace an earlier one or an empty file") {
  sys::write_file(root / "mine.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }");
  copy_file(catalog.root / "tests/commands/released_profile.json", root / "out.json");
  sys::write_file(root / "out.html", "");
  for (int twice = 0; twice < 2; ++twice)
    CHECK(workbook({"profile", "mine.cu", "--json", "out.json", "--html", "out.html"}).succeeded());
  CHECK_THAT(shell("build/workbook grade --json /dev/stdout | cat").output,
             ContainsSubstring("\"seed\""));
}
