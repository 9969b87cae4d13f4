"""A filled gradebook changes no grade that is not ours, and is one that its system takes."""

import csv
import io
import json
import re
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from answers import ROOT

CANVAS = (ROOT / "tests/class/sheets/canvas.csv").read_text("utf-8")
MOODLE = (ROOT / "tests/class/sheets/moodle.csv").read_text("utf-8")
GROUPS = """Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade)
Participant 5,Student A,a@example.edu,Team A,,10.00,-
Participant 6,Student B,b@example.edu,Team A,,10.00,-
Participant 7,Student C,c@example.edu,R &D_1,,10.00,-
Participant 8,Student D,d@example.edu,Default group,,10.00,-
"""


def cells(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), strict=True))


def saved_with(separator, rows):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def as_canvas_reads(text, heading):
    """The rules of lib/gradebook_importer.rb. Returns the column's cells, by user id."""
    header, *rows = cells(text)
    assert not text.startswith("\ufeff") and "Student" in header[0] and "ID" in header[1]
    assert header[2:5] == ["SIS User ID", "SIS Login ID", "Section"] and all(header)
    students = [
        row
        for row in rows
        if "Points Possible" not in row[0]
        and not all(re.fullmatch(r"\s*(Muted|Manual Posting.*)?\s*", cell) for cell in row)
    ]
    grades = {int(row[1]): row[header.index(heading)] for row in students}
    assert all(re.fullmatch(r"|EX|[0-9.,]+", grade) for grade in grades.values())
    return grades


def as_moodle_reads(text):
    """The rules of mod/assign/feedback/offline. Returns the grades that it would set."""
    header, *rows = cells(text)
    assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
    records = [dict(zip(header, row)) for row in rows]
    assert all(len(row) == len(header) for row in rows)
    return {
        int(record["Identifier"][len("Participant ") :]): float(record["Grade"])
        for record in records
        if record["Grade"] and 0 <= float(record["Grade"]) <= float(record["Maximum Grade"])
    }


class Sheets(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a gradebook ")
        self.addCleanup(folder.cleanup)
        self.out = Path(folder.name)
        (self.out / "feedback.txt").write_text("Well done, 李.", "utf-8")

    def student(self, origin, identifier, points, **more):
        fields = {"name": "a_b/c", "id": identifier, "email": "", "origin": origin}
        fields |= {"uploads": [f"abc_{identifier}_9_add.cu"], "points": points, "open_points": 0}
        return fields | {"feedback": str(self.out / "feedback.txt")} | more

    def fill(self, content, students, *options, status=0, out_of=30):
        file, grades = self.out / "export.csv", self.out / "grades.json"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        grades.write_text(json.dumps({"students": students, "out_of": out_of}))
        (self.out / "feedback.zip").unlink(missing_ok=True)
        script = [
            sys.executable,
            "-B",
            ROOT / "common/course/classroom/gradebook/sheets/fill.py",
            file,
            *options,
        ]
        command = [*script, "--grades", grades, "--out", self.out]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        self.report = result.stdout + result.stderr
        self.assertEqual(result.returncode, status, self.report)
        return (self.out / "gradebook.csv").read_bytes().decode() if status != 2 else None

    def changes(self, before, after):
        self.assertEqual([len(row) for row in cells(after)], [len(row) for row in cells(before)])
        pairs = zip(sum(cells(before), []), sum(cells(after), []))
        return [(old, new) for old, new in pairs if old != new]

    def test_canvas_gets_only_our_column_and_the_students_who_have_a_grade(self):
        points = {"101": 22.5, "102": None, "103": 30, "104": 0, "999": 5}
        students = [self.student("Canvas", *each) for each in points.items()]
        filled = self.fill(CANVAS, students, "--column", "vector ADD", status=3)
        self.assertEqual(
            as_canvas_reads(filled, "Vector add (502)"),
            {101: "22.50", 104: "0.00"},
        )
        self.assertEqual(
            [row[4:] for row in cells(filled)],
            [["Section", "Vector add (502)"], ["Lab 1", "22.50"], ["Lab 2", "0.00"]],
        )
        for line in ("(999): no row", "(102) has no total", "(103) is excused", "from 12.00 to 0"):
            self.assertIn(line, self.report)
        self.assertIn("Student, Test (105)", self.report)

    def test_moodle_gets_its_grades_on_its_own_scale_and_keeps_all_else(self):
        students = [self.student("Moodle", *each) for each in {"11": 20, "12": 9, "13": 30}.items()]
        filled = self.fill(MOODLE, students)
        self.assertEqual(as_moodle_reads(filled), {11: 66.67, 13: 100, 14: 55})
        self.assertEqual(self.changes(MOODLE, filled), [("", "66.67"), ("", "100.00")])
        for line in (
            "scaled from 30 to 100",
            "(12) has a grade that is",
        ):
            self.assertIn(line, self.report)

    def test_points_that_could_not_be_graded_do_not_count_as_lost(self):
        student = self.student("Canvas", "101", 24, open_points=6)
        filled = self.fill(CANVAS, [student], "--column", "Vector add (502)", status=3)
        self.assertEqual(as_canvas_reads(filled, "Vector add (502)"), {})
        self.assertIn("6 more could not be graded", self.report)

    def test_numbers_have_one_format_and_names_stay_text(self):
        export = saved_with(";", cells(CANVAS)).replace("12.00", "12,00").replace("D, S", "=D, S")
        filled = self.fill(export, [self.student("Canvas", "104", 12)], "--column", "Vector add")
        self.assertEqual(cells(filled)[1][::5], ["'=D, Student", "12.00"])
        filled = self.fill(MOODLE.replace("Student B", "@B").replace("100.00", '"100,00"'), [])
        self.assertEqual([cells(filled)[2][i] for i in (1, 6, 9)], ["'@B", "100.00", "-"])

    def test_a_moodle_group_gets_its_grade_and_nobody_else_does(self):
        # The groups' numbers are also those of participants in other groups.
        teams = [
            self.student("Moodle", "7", 30, name="Team A"),
            self.student("Moodle", "5", 15, name="R amp;D 1"),
        ]
        expected = {5: 10, 6: 10, 7: 5}
        self.assertEqual(as_moodle_reads(self.fill(GROUPS, teams)), expected)
        names = zipfile.ZipFile(self.out / "feedback.zip").namelist()
        self.assertEqual(
            [name.split("_")[:2] for name in names], [["Team A", "7"], ["R amp D 1", "5"]]
        )

        german = GROUPS.replace("Group,Grade,", "Gruppe,Bewertung,")
        filled = self.fill(german, teams, "--column", "Bewertung")
        self.assertEqual([row[4] for row in cells(filled)[1:]], ["10.00", "10.00", "5.00", ""])

    def test_each_form_of_a_groups_folder_is_matched_or_named(self):
        for folder, grades, status in (
            (self.student("Moodle", "", 30, name="Default group"), {8: 10}, 0),
            (self.student("Moodle", "6", 30, name="Team A-Student B"), {6: 10}, 0),
            (self.student("Moodle", "7", 30, name="Team Z"), {}, 3),
            (self.student("Gradescope", "x", 30, email="a@example.edu"), {5: 10}, 0),
        ):
            self.assertEqual(as_moodle_reads(self.fill(GROUPS, [folder], status=status)), grades)
            self.assertEqual((self.out / "feedback.zip").exists(), folder["id"] == "6")

    def test_an_id_counts_only_in_the_system_that_gave_it(self):
        students = [
            self.student("Gradescope", "0000104", 1),  # the SIS id of 101, and not user 104
            self.student("Gradescope", "other", 2, email="B@example.edu"),
            self.student("Moodle", "104", 3),
            self.student("by hand", "", 4, name="104"),  # could be either
            self.student("by hand", "", 5, name="Student, Test"),
        ]
        filled = self.fill(CANVAS, students, "--column", "Vector add", status=3)
        self.assertEqual(as_canvas_reads(filled, "Vector add (502)"), {102: "2.00"})
        for line in ("2 rows have this id", "the same row", "Student, Test: no row"):
            self.assertIn(line, self.report)
        filled = self.fill(CANVAS, students[:1], "--column", "Vector add")
        self.assertEqual(as_canvas_reads(filled, "Vector add (502)")[101], "1.00")

    def test_a_file_that_a_spreadsheet_saved_gives_the_same_result(self):
        for text, student, options in (
            (CANVAS, self.student("Canvas", "101", 7), ["--column", "Vector add"]),
            (MOODLE, self.student("Moodle", "11", 7), []),
        ):
            expected, rows = self.fill(text, [student], *options), cells(text)
            padded = [["Week 2"], [], *(row + ["", ""] for row in rows), [""] * 5]
            for variant, encoding in (
                (saved_with(";", rows), "utf-8-sig"),
                ("sep=;\r\n" + saved_with(";", padded), "cp1252"),
                (saved_with("\t", rows), "utf-16"),
            ):
                named = [] if encoding == "utf-8-sig" else ["--encoding", encoding]
                filled = self.fill(variant.encode(encoding), [student], *options, *named)
                self.assertEqual(filled, expected)

    def test_a_decimal_comma_does_not_change_another_students_grade_in_moodle(self):
        filled = self.fill(saved_with(";", cells(MOODLE)).replace("55.00", "55,50"), [])
        self.assertEqual(as_moodle_reads(filled), {14: 55.5})

    def test_a_worksheet_in_another_language_needs_only_its_column(self):
        german = "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in11;A;;60,00\n"
        self.fill(german, [], status=2)
        filled = self.fill(german, [self.student("Moodle", "11", 15)], "--column", "Bewertung")
        self.assertEqual(cells(filled)[1], ["Teilnehmer/in11", "A", "30.00", "60,00"])

    def test_what_is_in_doubt_is_refused_with_its_cause(self):
        for content, options, cause in (
            (CANVAS, [], "Give --column one of these:\n  Launches (501)\n  Vector add (502)\n"),
            (CANVAS, ["--column", "Current Score"], "no column is called"),
            (CANVAS.replace("Launches", "Vector add"), ["--column", "Vector add"], "more than one"),
            (CANVAS.replace(",101,", ",1.2E+13,"), [], "no longer a whole number"),
            (CANVAS.encode("cp1252"), [], "--gradebook-encoding"),
            (CANVAS, ["--encoding", "nonesuch"], "no encoding called"),
            (MOODLE.replace("100.00", "1E+02"), [], "'1E+02', is not a plain number"),
            (MOODLE.replace("100.00", "", 1), [], "the maximum grade of Student Ä (11) is empty"),
            (MOODLE.replace("Maximum Grade", "Scale"), [], "on a scale"),
            ("name,mark\na,1\n", [], "neither Canvas's headings"),
            ("", [], "neither Canvas's headings"),
        ):
            self.fill(content, [], *options, status=2)
            self.assertIn(cause, self.report)
            self.assertFalse((self.out / "gradebook.csv").exists())

    def test_feedback_has_the_names_that_each_system_takes_back(self):
        self.fill(MOODLE, [self.student("Gradescope", "s1", 1)])
        (name,) = zipfile.ZipFile(self.out / "feedback.zip").namelist()
        self.assertEqual(name.split("_", 4)[1:], ["11", "assignsubmission", "file", "feedback.txt"])
        self.assertNotIn("/", name)

        packed = self.student("Canvas", "102", 1, uploads=["b_LATE_102_8_work.zip"])
        self.fill(CANVAS, [self.student("Canvas", "101", 1), packed], "--column", "Vector add")
        archive = zipfile.ZipFile(self.out / "feedback.zip")
        self.assertEqual(archive.read("abc_101_9_add.cu").decode(), "Well done, 李.")
        inner = zipfile.ZipFile(archive.open("b_LATE_102_8_work.zip"))
        self.assertEqual(inner.read("feedback.txt").decode(), "Well done, 李.")
