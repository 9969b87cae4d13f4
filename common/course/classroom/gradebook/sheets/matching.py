"""Finds each student's row, by an id and never by a name."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from systems import Sheet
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
    feedback: str

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    def feedback_text(self) -> bytes:
        return Path(self.feedback).read_bytes()


@dataclass
class Matching:
    pairs: list[tuple[Student, Row]]
    unmatched: list[str]  # a line for each student, with the cause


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


def match(students: list[Student], sheet: Sheet) -> Matching:
    found = [(student, rows_of(student, sheet)) for student in students]
    claimed = [id(row) for _, rows in found for row in rows]
    matching = Matching([], [])
    for student, rows in found:
        if not rows:
            matching.unmatched.append(f"{student}: no row has this id")
        elif len(rows) > 1:
            matching.unmatched.append(f"{student}: {len(rows)} rows have this id")
        elif claimed.count(id(rows[0])) > 1:
            matching.unmatched.append(f"{student}: another submission has the same row")
        else:
            matching.pairs.append((student, rows[0]))
    return matching
