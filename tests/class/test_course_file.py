"""What a course file means, and what its mistakes say. test_term.py goes from end to end."""

import tempfile
import unittest
from pathlib import Path

from course_file.__main__ import answer
from course_file.course import read_course
from course_file.values import CourseError


def student(name, origin="Canvas", **more):
    fields = {"name": name, "id": "", "email": "", "key": name, "origin": origin}
    return fields | {"late": None, "handed_in": ""} | more


def sheet_row(name, submission, **more):
    fields = {"name": name, "id": "9", "other_ids": [], "system": "Moodle", "is_in_group": False}
    return fields | {"submission": submission, "seconds_late": None, "handed_in": ""} | more


def download(*students, rows=()):
    return {"points": {"add": 10, "sum": 10}, "students": students, "sheet_rows": rows}


def ask(step, text, **request):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return answer(step, read_course(Path(file.name), "course.yml"), request)


def decide(text, *students, rows=()):
    return ask("decide", "format: 1\n" + text, downloads={"": download(*students, rows=rows)})[""]


def penalties(text, *students, rows=()):
    return [round(own["penalty"], 6) for own in decide(text, *students, rows=rows)["adjustments"]]


def at(*times):
    return [student(time, "Gradescope", handed_in=time) for time in times]


class Lateness(unittest.TestCase):
    def test_the_usual_spellings_of_a_date_mean_the_same(self):
        around = at("2026-10-25 22:59:59.999999000 Z", "2026-10-25 15:00:00.000000000 -08:00")
        for due in [
            "2026-10-25",
            "'2026-10-25 23:59'",
            "2026-10-25T23:59:00",
            "2026-10-25T22:59:00Z",
            "2026-10-25 23:59 +01:00",
            "2026-10-25 23:59 UTC+1",
            "2026-10-25 23:59 CET",
            "2026/10/25",
            "25.10.2026 23:59",
            "10/25/2026 11:59 PM",
            "Oct 25, 2026 at 11:59pm",
            "Sunday, 25th October 2026",
        ]:
            with self.subTest(due):
                text = f"timezone: Europe/Berlin\nlate_penalty: 1\ndue: {due}"
                self.assertEqual(penalties(text, *around), [0, 1])

    def test_date_order_settles_a_date_that_could_mean_two_days(self):
        text = "timezone: UTC\nlate_penalty: 1\ndue: 03/04/2026\ndate_order: "
        self.assertEqual(penalties(text + "day-first", *at("2026-03-20 10:00 Z")), [0])
        self.assertEqual(penalties(text + "month-first", *at("2026-03-20 10:00 Z")), [1])

    def test_each_started_day_counts_after_the_grace_period_up_to_all_the_points(self):
        text = "due: 2026-10-05 5pm UTC\nlate_penalty: 10%\nlate_penalty_per_day: 0,2\ngrace_minutes: 15"
        times = ["10-05 17:15", "10-05 17:16", "10-06 17:00", "10-06 17:01", "11-05 17:00"]
        students = at(*(f"2026-{time} Z" for time in times))
        self.assertEqual(penalties(text, *students), [0, 0.3, 0.3, 0.5, 1])

    def test_an_extension_moves_the_deadline(self):
        own = student("a", "Moodle", late=True)
        row = sheet_row("a", 0, seconds_late=3e5, handed_in="Friday, 9 October 2026, 9:00 AM")
        text = "late_penalty_per_day: 0.1\nextensions:\n- student: a\n  due: 2026-10-"
        self.assertEqual(penalties("late_penalty_per_day: 0.1", own, rows=[row]), [0.4])
        self.assertEqual(penalties(text + "08", own, rows=[row]), [0.1])
        self.assertEqual(penalties(text + "09", own, rows=[row]), [0])

    def test_a_time_that_is_not_known_is_reported_and_can_be_given(self):
        students = student("a", late=True), student("b", "by hand")
        text = "late_penalty_per_day: 0.1\ndue: 2026-10-05\n"
        self.assertEqual(penalties(text, *students), [0.1, 0])
        self.assertRegex(
            str(decide(text, *students)["warnings"]), r"one day.*: a\..*not known.*: b\."
        )
        text += "handed_in:\n- {student: a, at: 2026-10-08 9:00}\n- {student: b, at: 2026-10-06}"
        self.assertEqual(penalties(text, *students), [0.3, 0.1])


class Mistakes(unittest.TestCase):
    def test_a_mistake_names_its_line_and_its_cause(self):
        students = [student("a", id="007"), student("a", id="8"), student("Team", "Moodle")]
        rows = [sheet_row("member", 2, is_in_group=True)]
        mark = "marks:\n- student: 007\n  reason: why\n  "
        for text, message in [
            ("late_penality: 0.1", ":2: unknown key 'late_penality'. Did you mean 'late_penalty'"),
            ("late_penalty: 20", ":2: 'late_penalty' must be a share from 0 to 1"),
            ("late_penalty: -0.1", ":2: 'late_penalty' must be a share"),
            ("late_penalty:", ":2: 'late_penalty' has no value"),
            ("title: a\ntitle: b", ":3: 'title' is given twice"),
            ("marks:\n\t- student: a", ":3: this is not valid YAML"),
            ("due: 03/04/2026", ":2: .* could be day-first or month-first"),
            ("due: 5 October", ":2: .* needs a year"),
            ("due: October 2026", ":2: .* needs a day"),
            ("due: 2026-02-30", ":2: .* is not a date"),
            ("due: 2026-13-01", ":2: .* is not a date"),
            ("due: 2026-10-05 17:00 CST", ":2: .* time zone CST"),
            ("timezone: Europe/Berln", ":2: .* Did you mean 'Europe/Berlin'"),
            ("extensions:\n- student: 7", ":3: unknown student '7'"),
            ("extensions:\n- student: a", r":3: 'a' could be a \(007\) or a \(8\)"),
            (
                "extensions:\n- student: 8\n- student: 8",
                ":4: this repeats the entry at course.yml:3",
            ),
            ("marks:\n- {student: 8, points: 1}", ":3: 'reason' is missing"),
            (mark + "points: 21", ":5: 21 is more than the 20 points"),
            (mark + "points: 1\n  exercise: sun", ":6: 'sun' is not an exercise"),
            ("marks:\n- {student: member, points: 1, reason: r}", ":3: .* Name the group"),
            ("due: 2026-10-05\nassignments: []", ":2: 'due' must go under one of the assignments"),
            ("assignments:\n- {name: ../up, exercises: add}", ":3: a name may contain only"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(CourseError, "^course.yml" + message):
                decide(text, *students, rows=rows)

    def test_a_deadline_needs_a_time_zone_to_be_compared_with_gradescopes_times(self):
        with self.assertRaisesRegex(CourseError, "course.yml:2: .*timezone"):
            decide("due: 2026-10-05", *at("2026-10-05 10:00 Z"))

    def test_the_encoding_and_the_format_are_checked(self):
        text = "format: 1\r\ntitle: Größe\r\n"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.assertEqual(ask("outline", text.encode(encoding))["title"], "Größe")
        for content, message in [
            (text.encode("cp1252"), ":2: this is not UTF-8"),
            ("format: 2\nnew_key: 1", ":1: the file has format 2"),
            ("title: a", ":1: 'format' is missing"),
            ("", ":1: the file is empty"),
        ]:
            with self.assertRaisesRegex(CourseError, message):
                ask("outline", content)


class Marks(unittest.TestCase):
    def test_a_student_with_a_mark_and_no_submission_is_added_and_never_taken_for_a_group(self):
        text = "marks:\n- {student: absent, exercise: add, points: 4, reason: oral}"
        for is_in_group, origin in [(False, "Moodle"), (True, "by hand")]:
            rows = [sheet_row("absent", None, is_in_group=is_in_group)]
            decided = decide(text, student("a", "Moodle"), rows=rows)
            self.assertEqual(decided["added"], [{"name": "absent", "id": "9", "origin": origin}])
            marks = decided["adjustments"][1]["marks"]
            self.assertEqual({name: marks[name]["points"] for name in marks}, {"add": 4, "sum": 0})


class Totals(unittest.TestCase):
    COURSE = (
        "format: 1\nassignments:\n- {name: a, exercises: add%s}\n- {name: b, exercises: add%s}\n"
    )

    def totals(self, text, first, second):
        """Each student earns 1 point, 2 points and so on, of 10 and then of 20."""
        downloads = {"a": first, "b": second}
        grades = {
            name: {"out_of": out_of, "totals": list(range(1, len(downloads[name]["students"]) + 1))}
            for name, out_of in (("a", 10), ("b", 20))
        }
        rows = ask("total", text, downloads=downloads, grades=grades)
        return [[row["student"], *row["numbers"]] for row in rows]

    def test_moodles_numbers_change_between_assignments_and_are_not_used(self):
        first = download(student("x", "Moodle", id="1"), student("y", "Moodle", id="2"))
        second = download(student("y", "Moodle", id="1"), student("x", "Moodle", id="2"))
        self.assertEqual(
            self.totals(self.COURSE % (", weight: 3", ", weight: 1"), first, second),
            [["x", 1, 2, 3, 30, 10], ["y", 2, 1, 3, 30, 16.25]],
        )

    def test_two_students_with_one_name_stay_apart(self):
        first, second = download(student("x", id="1")), download(student("x", id="2"))
        totals = self.totals(self.COURSE % ("", ""), first, second)
        self.assertEqual([row[:3] for row in totals], [["x", 1, 0], ["x", 0, 1]])

    def test_the_list_of_students_joins_names_and_holds_those_with_no_submission(self):
        entries = ", excused: [{student: y}], extensions: [{student: z, due: 2999-01-01}]"
        text = self.COURSE % ("", entries) + "students: [[x, 1, folder], y, z]"
        first = download(student("ex", id="1"), student("y", id="2"))
        self.assertEqual(
            self.totals(text, first, download(student("folder", "by hand"))),
            [["x", 1, 1, 2, 30, 6.67], ["y", 2, None, 2, 10, 20], ["z", 0, None, None, 30, None]],
        )
