"""The rows of term.csv: each student's total in each assignment, and for the term so far."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .people import Person, Register, plain
from .rules import Rules


@dataclass
class Score:
    points: float | None  # None if there is no grade yet
    note: str = ""
    is_excused: bool = False


@dataclass
class Graded:
    rules: Rules
    out_of: float
    totals: list[float | None]  # of the submissions, and then of the students that rules added

    @property
    def name(self) -> str:
        return self.rules.assignment.name

    @property
    def weight(self) -> float:
        weight = self.rules.assignment.weight
        return self.out_of if weight is None else weight

    def score_of(self, person: Person) -> Score:
        indices = person.submissions.get(self.name, [])
        if self.rules.entry(indices[0] if indices else person, "excused"):
            return Score(None, "excused", is_excused=True)
        if person in self.rules.added:
            indices = [len(self.rules.download.submissions) + self.rules.added.index(person)]
        if len(indices) > 1:
            return Score(None, "more than one submission")
        if indices:
            total = self.totals[indices[0]]
            return Score(total, "no total yet" if total is None else "")
        if self.is_extended(person):
            return Score(None, "no submission yet, and has an extension")
        return Score(0, "no submission")

    def is_extended(self, person: Person) -> bool:
        extension = self.rules.entry(person, "extensions")
        if not extension or "due" not in extension:
            return bool(extension)
        due = self.rules.calendar.moment(extension["due"])
        return datetime.now(due.tzinfo) <= due


def row_of(person: Person, graded: list[Graded]) -> dict[str, Any]:
    scores = [(assignment, assignment.score_of(person)) for assignment in graded]
    counted = [(each, score.points) for each, score in scores if not score.is_excused]
    known = [(each, points) for each, points in counted if points is not None]
    # A total with a part missing would look like a low grade.
    total = sum(points for _, points in known) if len(known) == len(counted) else None
    weights = sum(each.weight for each, _ in known if each.out_of)
    earned = sum(each.weight * points / each.out_of for each, points in known if each.out_of)
    return {
        "student": person.name,
        "id": person.id,
        "numbers": [
            *(score.points for _, score in scores),
            total,
            sum(each.out_of for each, _ in counted),
            round(100 * earned / weights, 2) if total is not None and weights else None,
        ],
        "notes": "; ".join(f"{each.name}: {score.note}" for each, score in scores if score.note),
    }


def term_rows(register: Register, graded: list[Graded]) -> list[dict[str, Any]]:
    people = sorted(register.people, key=lambda person: (plain(person.name), person.id))
    return [row_of(person, graded) for person in people]
