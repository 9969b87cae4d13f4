"""Applies one assignment's entries to its students. course_file.cpp reads the result."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .course import Assignment, Course, Fields
from .lateness import Lateness, lateness_of
from .people import Person, Register, plain
from .values import Value, suggestion

MOST_NAMED = 5


class Rules:
    def __init__(self, course: Course, assignment: Assignment, register: Register) -> None:
        self.calendar = course.calendar
        self.assignment = assignment
        self.register = register
        self.download = register.downloads[assignment.name]
        # By the student, then by the list that the entry is in and the exercise that it names.
        self.entries: dict[int | Person, dict[tuple[str, str], Fields]] = defaultdict(dict)
        for kind, entries in assignment.entries.items():
            for entry in entries:
                self.add(kind, entry)
        # A student who has a mark gets a row, even if they have handed in nothing.
        self.added = [
            who for who in self.entries if isinstance(who, Person) and self.of_kind(who, "marks")
        ]

    def add(self, kind: str, entry: Fields) -> None:
        student = entry["student"]
        who = self.register.find(student, self.assignment.name)
        exercise = self.exercise_in(entry["exercise"]) if "exercise" in entry else ""
        if kind == "marks":
            self.check_points(entry["points"], exercise)
        if isinstance(who, Person) and kind in ("files", "handed_in"):
            raise student.error(f"{who} has no submission for this assignment")
        if isinstance(who, int) and kind in ("marks", "excused"):
            own = self.download.submissions[who]
            if own.is_of_group and plain(student.text()) not in map(plain, (own.name, own.id)):
                raise student.error(
                    f"this student is in the group '{own.name}', which has one grade. "
                    "Name the group instead"
                )
        if earlier := self.entries[who].get((kind, exercise)):
            raise student.error(f"this repeats the entry at {earlier['student'].where}")
        self.entries[who][kind, exercise] = entry

    def exercise_in(self, value: Value) -> str:
        names = self.download.points
        if value.text() not in names:
            raise value.error(
                f"'{value.text()}' is not an exercise of this assignment."
                f"{suggestion(value.text(), names)} Its exercises are: {', '.join(names)}"
            )
        return value.text()

    def check_points(self, points: Value, exercise: str) -> None:
        most = self.download.points[exercise] if exercise else sum(self.download.points.values())
        if points.number() > most:
            raise points.error(
                f"{points.text()} is more than the {most:g} points of {exercise or 'the assignment'}"
            )

    def entry(self, who: int | Person, kind: str) -> Fields | None:
        return self.entries.get(who, {}).get((kind, ""))

    def of_kind(self, who: int | Person, wanted: str) -> dict[str, Fields]:
        entries = self.entries.get(who, {}).items()
        return {exercise: entry for (kind, exercise), entry in entries if kind == wanted}

    def adjustments(self, who: int | Person, lateness: Lateness) -> dict[str, Any]:
        marks = {
            exercise: {"points": entry["points"].number(), "reason": entry["reason"].text()}
            for exercise, entry in self.of_kind(who, "marks").items()
        }
        total = marks.pop("", None)
        if isinstance(who, Person) and not total:
            nothing = {"points": 0, "reason": "nothing was handed in"}
            marks = dict.fromkeys(self.download.points, nothing) | marks
        return {
            "late": lateness.late,
            "penalty": lateness.penalty,
            "lateness": lateness.note,
            "marks": marks,
            "total": total,
            "files": {
                exercise: {"name": entry["file"].text(), "where": entry["file"].where}
                for exercise, entry in self.of_kind(who, "files").items()
            },
        }

    def as_student(self, person: Person) -> dict[str, str]:
        """With an id that the gradebook will match."""
        if row := person.rows.get(self.assignment.name):
            # In an assignment for groups, a number from Moodle would be read as a group's.
            origin = "by hand" if row.is_in_group else row.system
            return {"name": person.name, "id": row.id, "origin": origin}
        origin = "Canvas" if ("Canvas", plain(person.id)) in person.ids else "by hand"
        return {"name": person.name, "id": person.id, "origin": origin}

    def decisions(self) -> dict[str, Any]:
        adjustments = []
        doubts = defaultdict(list)
        for index, own in enumerate(self.download.submissions):
            extension, handed_in = self.entry(index, "extensions"), self.entry(index, "handed_in")
            lateness = lateness_of(own, self.assignment, self.calendar, extension, handed_in)
            adjustments.append(self.adjustments(index, lateness))
            if lateness.doubt:
                doubts[lateness.doubt].append(str(own))
        adjustments += [self.adjustments(person, Lateness(None)) for person in self.added]
        return {
            "adjustments": adjustments,
            "added": [self.as_student(person) for person in self.added],
            "warnings": [f"{doubt}: {listing(names)}." for doubt, names in doubts.items()],
        }


def listing(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
