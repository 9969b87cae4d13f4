#include "common/course/classroom/intake/intake.hpp"

#include "tests/class/fixtures.hpp"

namespace classes {
namespace {

struct HandingIn : SmallWorkbook {
  Texts taken_from(const Texts& files) {
    write_all(upload, files);
    intake = take_answers(catalog, {"jo", "", {}, {{upload, "jo"}}}, scratch / "taken");
    return read_all(scratch / "taken");
  }

  // Each file is named as in Canvas's download.
  Texts taken_from_canvas(const Texts& files) {
    write_all(upload, files);
    create_directory_symlink(real_catalog().root / "common/course", root / "common/course");
    intake = take_answers(catalog, list_students(upload).at(0), scratch / "taken");
    return read_all(scratch / "taken");
  }

  std::string problem(const std::string& exercise) const {
    const auto found = intake.problems.find(exercise);
    return found == intake.problems.end() ? "" : found->second.status + ": " + found->second.cause;
  }

  sys::ScratchFolder scratch;
  Path upload = scratch / "jo";
  Intake intake;
};

TEST_CASE_METHOD(HandingIn, "Only answers and their headers are taken", "[intake]") {
  const std::string answer = R"(#include "common/cuda/check.hpp"
#include "Util/Mine.cuh"
#include "../../../secret.hpp")";
  CHECK(taken_from({{"ADD-1.CU", answer},
                    {"mine (2).cuh", "#include <exercises/top.h>"},
                    {"top.h", "top"},
                    {"unused.h", ""},
                    {"secret.hpp", ""},
                    {"common/cuda/check.hpp", "tampered with"},
                    {"CMakeLists.txt", ""}}) ==
        Texts{{"ch01/add.cu", answer},
              {"ch01/Util/Mine.cuh", "#include <exercises/top.h>"},
              {"top.h", "top"}});
  CHECK(intake.problems.empty());
}

TEST_CASE_METHOD(HandingIn, "Each chapter keeps its own header of one name", "[intake]") {
  const Texts files{{"ch01/add.cu", "#include \"x.h\""},
                    {"ch01/x.h", "one"},
                    {"ch02/big_sum.cu", "#include \"x.h\""},
                    {"ch02/x.h", "two"}};
  CHECK(taken_from(files) == files);
}

TEST_CASE_METHOD(HandingIn, "Copies that agree, and skeletons, cause no doubt", "[intake]") {
  CHECK(taken_from({{"a/add.cu", "x\n"}, {"b/add.cu", "x\r\n"}, {"add.cu", "//TODO\r\n"}}) ==
        Texts{{"ch01/add.cu", "x\n"}});
  CHECK(intake.problems.empty());
}

TEST_CASE_METHOD(HandingIn, "Copies that differ are never chosen between", "[intake]") {
  CHECK(taken_from({{"add.cu", "x"},
                    {"old/add.cu", "y"},
                    {"big_sum.cu", "#include \"x.h\""},
                    {"a/x.h", "1"},
                    {"b/x.h", "2"}})
            .empty());
  CHECK(problem("add") == "ambiguous: jo/add.cu and jo/old/add.cu differ");
  CHECK(problem("big_sum") == "ambiguous: jo/a/x.h and jo/b/x.h differ");
}

TEST_CASE_METHOD(HandingIn, "An answer that may have been misnamed does not score 0", "[intake]") {
  SECTION("beside its skeleton") {
    taken_from({{"add.cu", "x"}, {"big_sum.cu", "// TODO"}, {"Big Sum.cu.txt", "x"}});
    CHECK_THAT(problem("big_sum"), ContainsSubstring("but there is jo/Big Sum.cu.txt"));
  }
  SECTION("under any name") {
    taken_from({{"add.cu", "x"}, {"task2.cu", "x"}});
    CHECK_THAT(problem("big_sum"), ContainsSubstring("but there is jo/task2.cu"));
  }
  SECTION("in a damaged archive") {
    taken_from({{"add.cu", "x"}, {"rest.zip", "PK"}});
    CHECK(problem("big_sum").starts_with("broken: jo/rest.zip is not an archive"));
  }
  CHECK(problem("add").empty());
}

const std::string add = "#include <cstdio>\nvoid workbook::add(float* x, int (*f)(int)) {}\n";
const std::string big_sum =
    "// Mine.\nnamespace workbook {\nvoid big_sum(int n) noexcept { add(n); }\n}\n";

TEST_CASE_METHOD(HandingIn, "An answer is known by the function that it defines", "[intake]") {
  const Texts both{{"ch01/add.cu", add}, {"ch02/big_sum.cu", big_sum}};
  SECTION("under any name") {
    write_archive(upload / "work.zip", {{"add.cu.txt", add}});
    CHECK(taken_from({{"hw2.cu", big_sum}, {"big_sum.cu", "// TODO"}}) == both);
    CHECK(intake.notes.at(1) == "jo/hw2.cu was graded as big_sum");
  }
  SECTION("with the names swapped") {
    CHECK(taken_from({{"add.cu", big_sum}, {"big_sum.cu", add}}) == both);
  }
  SECTION("with two in one file") { CHECK(taken_from({{"hw.cu", add + big_sum}}).size() == 2); }
  SECTION("unless a file has the right name") {
    CHECK(taken_from({{"add.cu", add}, {"old.cu", add + "int x;"}}) == Texts{{"ch01/add.cu", add}});
    CHECK(intake.notes == Command{"not graded: jo/old.cu"});
  }
  CHECK(intake.problems.empty());
}

TEST_CASE_METHOD(HandingIn, "A mention of the function is not an answer", "[intake]") {
  for (const auto& [name, text] :
       Texts{{"a.cu", "namespace workbook { __global__ void add(int n) {} }"},
             {"b.cu", "namespace workbook { void add(int n); namespace { void add(char) {} } }"},
             {"c.cu", "// void workbook::add(int n) {}\nvoid test() { workbook::add(1); }"},
             {"d.cu", add + "int main() {}"},
             {"report.txt", "My answer is:\n" + add}}) {
    CHECK(taken_from({{name, text}}).empty());
    CHECK(problem("add").starts_with("unrecognised"));
  }
}

TEST_CASE_METHOD(HandingIn, "Two files that define one function leave a doubt", "[intake]") {
  taken_from({{"hw.cu", add}, {"hw final.cu", add + "int x;"}});
  CHECK(problem("add") == "ambiguous: jo/hw final.cu and jo/hw.cu differ");
}

TEST_CASE_METHOD(HandingIn, "A program of the student's own causes no doubt", "[intake]") {
  taken_from({{"ch01/add.cu", add}, {"my_square.cu", "int main() try {} catch (...) {}"}});
  CHECK(intake.problems.empty());
  CHECK(intake.notes.empty());
}

TEST_CASE_METHOD(HandingIn, "Canvas's latest upload is the one that counts", "[intake]") {
  const std::string answer = "#include \"x.h\"";
  CHECK(taken_from_canvas({{"jo_5_98_add-1.cu", ""},
                           {"jo_5_99_add-2.cu", "old"},
                           {"jo_5_100_add-0f8fad5b-d9cb-469f-a165-70867728950e.cu", answer},
                           {"jo_5_101_x.h", "old"},
                           {"jo_5_102_x-1.h", "new"}}) ==
        Texts{{"ch01/add.cu", answer}, {"ch01/x.h", "new"}});
  CHECK(intake.problems.empty());
}

TEST_CASE_METHOD(HandingIn, "A text entry is graded if it is an answer", "[intake]") {
  const std::string page = "<title>Add: Jo</title>\n<h1>Add: Jo</h1>\n<div>\n";
  SECTION("of code") {
    CHECK(
        taken_from_canvas(
            {{"jo_5_text.html",
              page + "<p>#include &lt;x&gt;<br>void&nbsp;workbook::add() {</p><p>}</p></div>"}}) ==
        Texts{{"ch01/add.cu", "#include <x>\nvoid workbook::add() {\n}\n"}});
  }
  SECTION("of prose") {
    CHECK(
        taken_from_canvas({{"jo_5_text.html", page + "<p>It is on my laptop.</p></div>"}}).empty());
    CHECK_THAT(problem("add"), ContainsSubstring("unrecognised") && ContainsSubstring("text.html"));
  }
}

TEST_CASE_METHOD(HandingIn, "What is not a text file is named, and not taken", "[intake]") {
  write_all(upload, {{"big_sum.cu", std::string("\xff\xfe#\0", 4)}});
  SECTION("a link") {
    create_symlink(root / "exercises/ch01/add.cu", upload / "add.cu");
    CHECK(taken_from({}).empty());
    CHECK(problem("add") == "broken: jo/add.cu is a link, which is not followed");
  }
  SECTION("an empty file") {
    CHECK(taken_from({{"add.cu", ""}}).empty());
    CHECK(problem("add").starts_with("broken: jo/add.cu is empty"));
  }
  SECTION("a large file") {
    CHECK(taken_from({{"add.cu", std::string(largest_source + 1, 'x')}}).empty());
    CHECK(problem("add") == "broken: jo/add.cu is larger than 1 MB");
  }
  CHECK_THAT(problem("big_sum"), ContainsSubstring("UTF-16"));
}

TEST_CASE_METHOD(HandingIn, "Odd paths cost one exercise, and never stop the class", "[intake]") {
  create_directories(upload / "folder");
  create_symlink("exercises", upload / "exercises");
  const Texts taken = taken_from({{"add.cu", "#include \"x.h\"\n#include \"x.h/x.h\""},
                                  {"big_sum.cu", "#include \"x.h\""},
                                  {"x.h", "#include \"vendor/x.h\""}});
  CHECK(problem("add") == "broken: a header cannot be placed at ch01/x.h/x.h");
  CHECK(taken.size() == 2);
}

TEST_CASE_METHOD(HandingIn, "The fingerprint follows the answers and nothing else", "[intake]") {
  taken_from({{"add.cu", "#include \"x.h\""}, {"x.h", "1"}});
  const std::string first = intake.fingerprint;
  taken_from({{"report.pdf", ""}});
  CHECK(intake.fingerprint == first);
  taken_from({{"x.h", "2"}});
  CHECK(intake.fingerprint != first);
}

}  // namespace
}  // namespace classes
