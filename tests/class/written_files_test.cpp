#include "common/course/classroom/gradebook/written_files.hpp"

#include "tests/class/fixtures.hpp"

namespace classes {
namespace {

struct Rerunning {
  void run(const std::string& text) const {
    const sys::ScratchFolder answers;
    write_all(answers.path(), {{text + ".cu", text}});
    WrittenFiles files(book);
    files.write_keeping_previous(folder / "grades.csv", text);
    files.write(book.feedback("jo"), text);
    files.copy_folder(answers.path(), book.answers("jo"));
    files.save();
  }

  sys::ScratchFolder folder;
  Gradebook book{folder.path()};
};

TEST_CASE_METHOD(Rerunning, "A run replaces what the last one wrote, and keeps no copy",
                 "[written]") {
  for (const char* text : {"one", "two", "three"}) run(text);
  Texts files = read_all(folder.path());
  files.erase("written.json");
  CHECK(files == Texts{{"answers/jo/exercises/three.cu", "three"},
                       {"feedback/jo.txt", "three"},
                       {"grades.csv", "three"},
                       {"grades.previous.csv", "two"}});
}

TEST_CASE_METHOD(Rerunning, "A file that was edited by hand is kept for good", "[written]") {
  const Texts edits{{"answers/jo/exercises/one.cu", "a fix"},
                    {"feedback/jo.txt", "a remark"},
                    {"grades.csv", "a bonus"},
                    {"grades.previous.csv", "a note"}};
  SECTION("after a run of this release") { run("one"); }
  SECTION("in a folder of an earlier release, which has no checksums") {}
  write_all(folder.path(), edits);
  run("two");
  sys::write_file(folder / "grades.csv", "another bonus");
  for (const char* text : {"three", "four", "five"}) run(text);
  Texts expected = edits;
  expected["grades-2.csv"] = "another bonus";
  CHECK(read_all(folder / "kept") == expected);
}

}  // namespace
}  // namespace classes
