"""What a course file may contain. book/manual/course-file.md describes each key."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from .dates import Calendar
from .values import Value, load

FORMAT = "1"
Fields = dict[str, Value]

COURSE_KEYS = ["title", "timezone", "date_order", "students"]
POLICY_KEYS = ["late_penalty", "late_penalty_per_day", "grace_minutes"]
ASSIGNMENT_KEYS = ["exercises", "due", "submissions", "gradebook", "column", "gradebook_encoding"]
# The lists that are about single students, each with its required and its optional keys.
ENTRY_KEYS = {
    "extensions": (["student"], ["due", "reason"]),
    "handed_in": (["student", "at"], ["reason"]),
    "marks": (["student", "points", "reason"], ["exercise"]),
    "files": (["student", "file", "exercise"], ["reason"]),
    "excused": (["student"], ["reason"]),
}


@dataclass
class Policy:
    late_penalty: float = 0
    late_penalty_per_day: float = 0
    grace_minutes: float = 0

    def changed_by(self, fields: Fields) -> Policy:
        read = {key: Value.share if "penalty" in key else Value.number for key in POLICY_KEYS}
        return replace(self, **{key: read[key](fields[key]) for key in read if key in fields})


@dataclass
class Assignment:
    name: str  # empty if the file has no list of assignments
    fields: Fields
    policy: Policy
    due: datetime | None
    weight: float | None
    entries: dict[str, list[Fields]]  # by the keys of ENTRY_KEYS


@dataclass
class Course:
    title: str
    calendar: Calendar
    students: list[list[str]]  # the names and ids of each
    assignments: list[Assignment]


def read_assignment(fields: Fields, policy: Policy, calendar: Calendar) -> Assignment:
    due = calendar.moment(fields["due"]) if "due" in fields else None
    entries = {
        key: [item.fields(*keys) for item in fields[key].items()] if key in fields else []
        for key, keys in ENTRY_KEYS.items()
    }
    # Check every value now, even for an assignment that will not be graded for weeks.
    read = {"due": calendar.moment, "at": calendar.moment, "points": Value.number}
    for entry in sum(entries.values(), []):
        for key, value in entry.items():
            read.get(key, Value.text)(value)
    for entry in entries["handed_in"]:
        if not due:
            raise entry["at"].error("'handed_in' needs the assignment to have a 'due' date")
    return Assignment(
        fields["name"].text() if "name" in fields else "",
        fields,
        policy.changed_by(fields),
        due,
        fields["weight"].number() if "weight" in fields else None,
        entries,
    )


def check_assignments(assignments: list[Assignment]) -> None:
    seen = set()
    for assignment in assignments:
        name = assignment.fields["name"]
        # It becomes the name of a folder, beside term.csv and kept/.
        if not re.fullmatch(r"\w[\w .-]{0,60}", assignment.name):
            raise name.error("a name may contain only letters, digits, spaces, '.', '-' and '_'")
        if re.fullmatch(r"kept|.*\.(csv|json)", assignment.name, re.IGNORECASE):
            raise name.error(f"the folder of grades uses the name '{assignment.name}' itself")
        if assignment.name.casefold() in seen:
            raise name.error(f"two assignments are called '{assignment.name}'")
        seen.add(assignment.name.casefold())
        if (assignment.weight is None) != (assignments[0].weight is None):
            raise name.error("give a 'weight' to every assignment, or to none")


def read_course(file: Path, shown_as: str) -> Course:
    own_keys = [*ASSIGNMENT_KEYS, *ENTRY_KEYS]
    root = load(file, shown_as)
    # Another format may have other keys, so this comes first.
    if (number := root.peek("format")) and number.text() != FORMAT:
        raise number.error(
            f"the file has format {number.text()}, and this workbook reads format {FORMAT}"
        )
    top = root.fields(["format"], [*COURSE_KEYS, *POLICY_KEYS, "assignments", *own_keys])
    calendar = Calendar.read(top.get("timezone"), top.get("date_order"))
    policy = Policy().changed_by(top)
    if "assignments" in top:
        for key in own_keys:
            if key in top:
                raise top[key].error(f"'{key}' must go under one of the assignments")
        assignments = [
            read_assignment(
                item.fields(["name", "exercises"], ["weight", *POLICY_KEYS, *own_keys[1:]]),
                policy,
                calendar,
            )
            for item in top["assignments"].items()
        ]
        if not assignments:
            raise top["assignments"].error("'assignments' is an empty list")
        check_assignments(assignments)
    else:
        assignments = [read_assignment(top, policy, calendar)]
    students = top["students"].items() if "students" in top else []
    return Course(
        top["title"].text() if "title" in top else "",
        calendar,
        [[label.text() for label in student.one_or_more()] for student in students],
        assignments,
    )
