#include "common/course/classroom/intake/roster.hpp"

#include <fmt/format.h>

#include <set>

#include "tests/class/fixtures.hpp"

namespace classes {
namespace {

using Lines = std::vector<std::string>;

std::vector<Student> students_with(const Lines& files) {
  const sys::ScratchFolder folder;
  for (const std::string& file : files) sys::write_file(folder / file, "");
  return list_students(folder.path());
}

// name|id|lateness|uploads
Lines described(const Lines& files) {
  Lines lines;
  for (const Student& student : students_with(files)) {
    lines.push_back(fmt::format("{}|{}|{}", student.name, student.id,
                                student.late ? (*student.late ? "late" : "on time") : ""));
    for (const Upload& upload : student.uploads) lines.back() += "|" + upload.name.string();
  }
  return lines;
}

TEST_CASE("Canvas's names give the student, the lateness and the file", "[roster]") {
  CHECK(described({"doejo_12_900_add.cu", "doejo_LATE_12_901_big_sum-1.cu", "doejo_13_902_1_2_a.cu",
                   "LATE_anon_x7Fq2_903_add.cu", "_14_904_add.cu", "LATE_15_905_add.cu"}) ==
        Lines{"|14|on time|add.cu", "|15|late|add.cu", "anon|x7Fq2|late|add.cu",
              "doejo|12|late|add.cu|big_sum-1.cu", "doejo|13|on time|1_2_a.cu"});
}

TEST_CASE("Canvas's text entries and links belong to their students", "[roster]") {
  CHECK(described({"a_112_text.html", "b_LATE_113_link.html", "anon_x7_text.html",
                   "c_5114_9000_text.html", "team_2_115_text.html"}) ==
        Lines{"a|112|on time|text.html", "anon|x7|on time|text.html", "b|113|late|link.html",
              "c|5114|on time|text.html", "team_2|115|on time|text.html"});
}

TEST_CASE("The number in a Canvas group's name is not a user's", "[roster]") {
  CHECK(described({"team_1_52_907_add.cu", "team_2_LATE_53_908_add.cu", "jo_54_909_20261_hw.cu"}) ==
        Lines{"jo|54|on time|20261_hw.cu", "team_1|52|on time|add.cu", "team_2|53|late|add.cu"});
  CHECK(described({"team_1_52_907_add.cu"}) == Lines{"team_1|52|on time|add.cu"});
  CHECK(described({"jo_5400_9090_20261_hw.cu"}) == Lines{"jo|5400|on time|20261_hw.cu"});
}

TEST_CASE("Moodle's names are read in all their forms", "[roster]") {
  CHECK(described({"Jo D'Oe, Jr_1_assignsubmission_file/add.cu",
                   "李 雷_2_assignsubmission_file_/add.cu",
                   "李 雷_2_assignsubmission_onlinetext_/onlinetext.html",
                   "A_B_3_assignsubmission_file_big_sum.cu"}) ==
        Lines{"A_B|3||big_sum.cu", "Jo D'Oe, Jr|1||", "李 雷|2|||"});
  CHECK(described({"Default group_assignsubmission_file/add.cu"}) == Lines{"Default group|||"});
}

TEST_CASE("Any other folder, archive or file is a student", "[roster]") {
  CHECK(described({"a.b/add.cu", "c.d.tar.gz", "team-1.zip", "team-2.ZIP", "team-2 (1).zip",
                   "add.cu", "__MACOSX/a.b/._add.cu", ".DS_Store"}) ==
        Lines{"a.b|||a.b", "add.cu|||add.cu", "c.d|||c.d.tar.gz", "team-1|||team-1.zip",
              "team-2|||team-2 (1).zip|team-2.ZIP"});
}

TEST_CASE("Dates in names are not Canvas's numbers", "[roster]") {
  CHECK(described({"2031_05_jo.zip", "2031_05_li.zip"}) ==
        Lines{"2031_05_jo|||2031_05_jo.zip", "2031_05_li|||2031_05_li.zip"});
}

TEST_CASE("A folder around the class is not a student, but a class may have just one", "[roster]") {
  CHECK(described({"all/jo/add.cu", "all/li.zip"}) == Lines{"jo|||jo", "li|||li.zip"});
  CHECK(described({"all/jo_1_2_add.cu"}) == Lines{"jo|1|on time|add.cu"});
  CHECK(described({"jo/ch01/add.cu", "jo/ch02/big_sum.cu"}) == Lines{"jo|||jo"});
  CHECK(described({"jo/copy/exercises/ch01/add.cu", "jo/copy/tests/x"}) == Lines{"jo|||jo"});
  CHECK_THROWS_WITH(described({"ch01/add.cu", "ch02/big_sum.cu"}),
                    ContainsSubstring("one student's"));
}

TEST_CASE("Each student has a file name of their own, on any file system", "[roster]") {
  const auto students = students_with({"Jo/x", "a:b/x", "a?b/x", "jo/x", "\xfe/x", "\xff/x"});
  std::set<std::string> keys;
  for (const Student& student : students) keys.insert(plain_name(student.key));
  CHECK(keys.size() == 6);
  CHECK(students[0].namesake == "jo");
  CHECK(students[1].key.starts_with("a_b~"));
}

TEST_CASE("Gradescope's export gives each member of a group a name and an id", "[roster]") {
  const sys::ScratchFolder folder;
  const Texts files{{"assignment_9_export/submission_1/add.cu", ""},
                    {"assignment_9_export/submission_3/add.cu", ""},
                    {"assignment_9_export/submission_metadata.yml", R"(---
submission_1:
  :submitters:
  - :name: "\u674E, A"
    :sid: '007'
    :email: a@example.edu
  - :name: B
    :sid:
    :email: b@example.edu
  :created_at: 2026-04-26 17:34:00.861687000 Z
submission_2:
  :submitters:
  - :name: C
    :sid: 12
)"}};
  write_archive(folder / "export.zip", files);
  Allowance allowance(100, 1);
  unpack(folder / "export.zip", folder / "download", allowance);
  Lines found;
  for (const Student& student : list_students(folder / "download")) {
    found.push_back(student.name + "|" + student.id + "|" + student.email);
    for (const Upload& upload : student.uploads) found.back() += "|" + upload.name.string();
  }
  CHECK(found == Lines{"B|b@example.edu|b@example.edu|submission_1", "C|12|",
                       "submission_3|||submission_3", "李, A|007|a@example.edu|submission_1"});

  for (const char* damaged : {"", "submission_1: [", "submission_1: 3"}) {
    sys::write_file(folder / "download/assignment_9_export/submission_metadata.yml", damaged);
    CHECK_THROWS_WITH(list_students(folder / "download"),
                      ContainsSubstring("metadata.yml cannot be read"));
  }
}

}  // namespace
}  // namespace classes
