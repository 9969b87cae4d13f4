"""A class of 150 goes through the term that term.py makes up."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

import answers
from answers import write_all
from term import COPIED_FROM, COURSE, MARKUP, Term, grade_samples, rows_of


def setUpModule():
    global scratch, stored
    folder = tempfile.TemporaryDirectory(prefix="a term ")
    unittest.addModuleCleanup(folder.cleanup)
    scratch = Path(folder.name)
    stored = grade_samples(scratch)


class WithTerm(unittest.TestCase):
    def grade(self, *arguments, status=0):
        result = self.term.grade(*arguments)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def column(self, file, name, by="student"):
        return {row[by]: row[name] for row in rows_of(self.term.folder / file)}

    def text(self, file):
        return (self.term.folder / file).read_text("utf-8")


class WholeTerm(WithTerm):
    @classmethod
    def setUpClass(cls):
        cls.term = Term(scratch / "whole", 150, stored)
        result = cls.term.grade("--course", "course.yml")
        assert result.returncode == 0, result.stdout + result.stderr

    def test_every_total_follows_the_course_file(self):
        def expected(n):
            first = 9 if n == 7 else 7.5 if n % 10 == 0 and n != 20 else 10
            second = (5 if n == 6 else 0 if n % 6 == 0 else 8) * (0.8 if n % 25 == 0 else 1)
            third = 6 if n % 15 == 0 and n != 30 else 8
            total = first + second + third
            numbers = (first, second, third, total, 26, round(100 * total / 26, 2))
            return [f"student-{n:03}", *(f"{number:g}" for number in numbers)]

        columns = ["student", "hw1", "hw2", "hw3", "total", "out_of", "percent"]
        rows = rows_of(self.term.folder / "grades/term.csv")
        self.assertEqual(
            [[row[name] for name in columns] for row in rows], list(map(expected, range(1, 151)))
        )

    def test_penalties_and_marks_reach_the_gradebooks_and_the_feedback(self):
        canvas = self.column("grades/hw1/gradebook.csv", "hw1 (501)", by="ID")
        self.assertEqual(
            [canvas[id] for id in ("5007", "5010", "5020")], ["90.00", "75.00", "100.00"]
        )
        moodle = self.column("grades/hw2/gradebook.csv", "Grade", by="Full name")
        self.assertEqual([moodle["student-006"], moodle["student-025"]], ["62.50", "80.00"])
        self.assertEqual(self.column("grades/hw2/grades.csv", "late_penalty")["student-025"], "1.6")
        self.assertIn(
            "2 days late, so the total is reduced by 20%, from 8 to 6.4",
            self.text("grades/hw2/feedback/student-025_26.txt"),
        )
        self.assertIn("wrong only for n = 0", self.text("grades/hw2/feedback/student-006_7.txt"))
        self.assertNotIn("illness", self.text("grades/hw1/feedback/student020_5020.txt"))

    def test_the_five_disguised_copies_are_the_five_top_pairs(self):
        rows = rows_of(self.term.folder / "grades/hw3/similar.csv")
        pairs = [{row["id_a"], row["id_b"]} for row in rows]
        self.assertCountEqual(pairs[:5], [{f"s{a:03}", f"s{b:03}"} for a, b in COPIED_FROM.items()])
        self.assertNotIn({"s001", "s002"}, pairs)  # they are a group
        # The honest answers are alike enough to compete.
        self.assertGreater(float(rows[5]["shared"]), 0.5)
        self.assertEqual(self.text("grades/hw3/similar.html").count('class="sides"'), len(rows))

    def test_students_text_stays_text(self):
        self.assertIn(f'"\'={MARKUP}"', self.text("grades/hw3/similar.csv"))
        self.assertIn("&lt;script&gt;", self.text("grades/hw3/similar.html"))
        for page in ("similar.html", "class.html"):
            html = self.text(f"grades/hw3/{page}")
            self.assertIn("&lt;img src=x", html)
            self.assertNotRegex(html, r'<(script|img|link)|href="[^#]|url\(')

    def test_the_class_page_has_the_mistake_its_section_and_estimated_speeds(self):
        page = " ".join(re.sub(r"<[^>]*>", " ", self.text("grades/hw2/class.html")).split())
        self.assertIn("vector_add ch02 125 25 0 0 6.7 of 8", page)
        self.assertIn("6.7 of 8", self.text("grades/hw2/summary.txt"))
        section = re.search(r'Read: (.*?")\.', self.text("grades/hw2/feedback/student-012_13.txt"))[
            1
        ]
        self.assertIn(section.replace('"', "&#34;") + " (25 students)", page)
        self.assertIn("25 vector_add hazards: empty-launch", page)
        self.assertRegex(page, r"Estimated, not measured.* 1 student-001 \(2\) 100% [\d.]+ [µm]s")

    def test_a_mistake_in_the_course_file_names_its_line_and_changes_no_grade(self):
        before = self.text("grades/term.csv"), self.text("grades/hw1/grades.csv")
        for right, wrong, message in [
            ("s030@", "s300@", ":33: unknown student 's300@example.edu'"),
            ("second try", "third try", ":26: this student has no file called 'third try.cu'"),
            ("[first_launch]", "[first_lunch]", ":8: "),
            ("moodle.csv", "noodle.csv", ":22: there is no file"),
        ]:
            changed = COURSE.replace("0.25", "0.5").replace(right, wrong)
            write_all(self.term.folder, {"wrong.yml": changed})
            self.assertIn("wrong.yml" + message, self.grade("--course", "wrong.yml", status=2))
        self.assertEqual((self.text("grades/term.csv"), self.text("grades/hw1/grades.csv")), before)


class SmallClass(WithTerm):
    def setUp(self):
        self.term = Term(Path(tempfile.mkdtemp(dir=scratch)), 0, stored)
        names = ["a_1_11_vector_add.cu", "b_LATE_2_12_vector_add.cu"]
        write_all(self.term.folder / "week", dict.fromkeys(names, answers.RIGHT))

    def test_a_course_file_needs_no_regrading_and_is_not_forgotten(self):
        command = ["week", "vector_add", "--out", "grades"]
        self.assertIn("a (1) and b (2), with the same text", self.grade(*command))
        write_all(self.term.folder, {"c.yml": "\ufeffformat: 1\r\nlate_penalty: 0.5\r\n"})
        self.assertIn("of whom 0 need grading", self.grade(*command, "--course", "c.yml"))
        write_all(self.term.folder, {"grades/class.html": "my notes"})
        self.assertIn("Using the course file c.yml", self.grade(*command))
        self.assertEqual(self.column("grades/grades.csv", "total"), {"a": "8", "b": "4"})
        self.assertEqual(self.text("grades/kept/class.html"), "my notes")

    def test_a_term_grows_week_by_week_and_does_not_need_old_downloads(self):
        course = "format: 1\nlate_penalty: 0.5\nassignments:\n- {name: two, exercises: ch01}\n"
        course += "- name: one\n  exercises: vector_add\n"
        write_all(self.term.folder, {"c.yml": course, "next/c_3_13_first_launch.cu": "// later"})
        self.assertIn("  one (vector_add)", self.grade("week", "--course", "c.yml", status=2))
        self.grade("week", "one", "--course", "c.yml", "--out", "term")
        self.assertEqual(self.column("term/term.csv", "total"), {"a": "8", "b": "4"})
        shutil.rmtree(self.term.folder / "week")
        course = course.replace("ch01", "first_launch") + "  extensions: [{student: b}]\n"
        write_all(self.term.folder, {"c.yml": course})
        self.grade("next", "two", "--out", "term")
        self.assertEqual(self.column("term/term.csv", "total"), {"a": "8", "b": "8", "c": "10"})
        self.assertEqual(self.column("term/one/grades.csv", "late"), {"a": "no", "b": "no"})

    def test_grades_do_not_depend_on_the_libraries_for_reports(self):
        self.term.environment["WORKBOOK_PREFIX"] = str(self.term.folder / "nothing installed")
        printed = self.grade("week", "vector_add", "--out", "grades")
        self.assertIn("similar.csv could not be written", printed)
        self.assertEqual(self.column("grades/grades.csv", "total"), {"a": "8", "b": "8"})
