"""The page about a class: its results, its most common mistakes, and its fastest answers."""

from __future__ import annotations

from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

from .pages import write_page
from .speeds import rankings

Students = list[dict[str, Any]]
MOST_MISTAKES = 15


def results_of(exercise: dict[str, Any], students: Students) -> dict[str, Any]:
    answers = [student["answers"][exercise["name"]] for student in students]
    points = [answer["points"] for answer in answers if answer["points"] is not None]
    failures = [answer["failure"] for answer in answers if answer["failure"]]
    return exercise | {
        "counts": Counter(answer["status"] for answer in answers),
        "mean": mean(points) if points else None,
        "too_slow": sum(failure["kind"] == "speed" for failure in failures),
        "rankings": rankings(exercise["name"], students),
    }


def mistakes_in(students: Students) -> list[dict[str, Any]]:
    """An answer counts once, for the first failure that its feedback shows."""
    groups = defaultdict(list)
    for student in students:
        for exercise, answer in student["answers"].items():
            if failure := answer["failure"]:
                groups[exercise, failure["kind"], failure["topic"]].append(student)
    mistakes = [
        group[0]["answers"][exercise]["failure"] | {"exercise": exercise, "students": group}
        for (exercise, _, _), group in groups.items()
    ]
    return sorted(mistakes, key=lambda mistake: -len(mistake["students"]))


def sections_to_teach(students: Students) -> list[tuple[str, int]]:
    counts: Counter[str] = Counter()
    for student in students:
        failures = [answer["failure"] for answer in student["answers"].values()]
        counts.update(sorted({failure["section"] for failure in failures if failure}))
    return counts.most_common(5)


def histogram(totals: list[float], out_of: float) -> list[int]:
    """In tenths of a full score. The last bin includes a full score."""
    counts = Counter(min(9, int(round(10 * total / out_of, 6))) for total in totals)
    return [counts[tenth] for tenth in range(10)]


def write_overview(data: dict[str, Any], page: Path) -> None:
    students = data["students"]
    totals = [student["total"] for student in students if student["total"] is not None]
    mistakes = mistakes_in(students)
    write_page(
        "class.html",
        page,
        title=data["title"],
        seed=data["seed"],
        students=len(students),
        late=sum(student["late"] for student in students),
        no_total=len(students) - len(totals),
        out_of=data["out_of"],
        median=median(totals) if totals else None,
        histogram=histogram(totals, data["out_of"]) if totals and data["out_of"] else [],
        exercises=[results_of(exercise, students) for exercise in data["exercises"]],
        mistakes=mistakes[:MOST_MISTAKES],
        more_mistakes=len(mistakes[MOST_MISTAKES:]),
        sections=sections_to_teach(students),
    )
