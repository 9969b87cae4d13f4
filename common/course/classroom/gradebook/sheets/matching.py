"""Finds each student's row by an id, and the rows of a Moodle group by the group's name."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from systems import Moodle, Sheet, folder_names
from table import Row, plain


@dataclass
class Student:
    """As course_sheet.cpp writes one."""

    name: str
    id: str
    email: str
    origin: str  # the system that gave the id
    uploads: list[str]
    points: float | None
    open_points: float  # which count for the class, but could not be graded for this student
    feedback: str

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    def feedback_text(self) -> bytes:
        return Path(self.feedback).read_bytes()


@dataclass
class Matching:
    pairs: list[tuple[Student, Row]]
    unmatched: list[str]  # a line for each student, with the cause
    is_of_groups: bool


def key(identifier: str) -> str:
    """A spreadsheet drops leading zeros."""
    return plain(identifier).lstrip("0")


def rows_of(student: Student, sheet: Sheet) -> list[Row]:
    # Another system's number for a student may well be this one's for somebody else.
    uses_own = student.origin in (sheet.system, "by hand")
    uses_others = student.origin in ("Gradescope", "by hand")
    others = sheet.table.columns(*sheet.other_ids) if uses_others else []
    wanted = {key(student.id or student.name), key(student.email)} - {""}
    return [
        row
        for row in sheet.students
        if (uses_own and key(sheet.own_id(row)) in wanted)
        or any(key(row[i]) in wanted for i in others)
    ]


def members_of(folder: Student, sheet: Sheet, group: int) -> list[Row]:
    """The number in a group's folder is the group's, and may be any participant's too. Only older
    versions of Moodle give each member a folder, called GROUP-NAME, with the member's number."""
    name = plain(folder.name)
    members = [row for row in sheet.students if name in folder_names(row[group])]
    return members or [
        row
        for row in rows_of(folder, sheet)
        if any(name.startswith(each + "-") for each in folder_names(row[group]))
    ]


def match(students: list[Student], sheet: Sheet) -> Matching:
    folders = {plain(student.name) for student in students if student.origin == "Moodle"}
    group = sheet.group_column(folders) if isinstance(sheet, Moodle) else None
    matching = Matching([], [], group is not None)
    found = []
    for student in students:
        if group is not None and student.origin == "Moodle":
            rows = members_of(student, sheet, group)
            count = len({row[group] for row in rows})
            doubt = f"{count} groups have this name" if rows else "no group has this name"
        else:
            rows = rows_of(student, sheet)
            count = len(rows)
            doubt = f"{count} rows have this id" if rows else "no row has this id"
        found.append((student, rows, "" if count == 1 else doubt))

    claims = Counter(id(row) for _, rows, _ in found for row in rows)
    for student, rows, doubt in found:
        if not doubt and any(claims[id(row)] > 1 for row in rows):
            doubt = "another submission has the same row"
        if doubt:
            matching.unmatched.append(f"{student}: {doubt}")
        else:
            matching.pairs += [(student, row) for row in rows]
    return matching
