"""Ranks the right answers to an exercise by their speed.

A stored result holds its speeds only as text: that of expect_speed() in common/grading/speed.cpp
if it was timed on a GPU, and otherwise that of profile_summary() in the judge's profile/text.cpp.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

NUMBER = r"\d[\d,]*(?:\.\d*)?(?:e[+-]\d+)?"
MEASURED = re.compile(rf"^(?:With (.*): )?({NUMBER}) ([^,\n]+), {NUMBER} times the speed", re.M)
ESTIMATED = re.compile(rf"^ +With (.*): about ({NUMBER}) (µs|ms|s)\b", re.M)
ESTIMATE_HEADING = re.compile(r"^ +Estimate\b.* for an? (.+):$", re.M)
SECONDS = {"µs": 1e-6, "ms": 1e-3, "s": 1}


@dataclass
class Timing:
    student: dict[str, Any]
    figures: list[str]  # one for each case, with its unit
    speed: float  # the geometric mean over the cases
    place: int = 0
    share_of_fastest: float = 0


@dataclass(frozen=True)
class Conditions:
    """Only answers that were timed in the same way are ranked together."""

    is_estimate: bool
    gpu: str
    cases: tuple[str, ...]


def timing_of(student: dict[str, Any], answer: dict[str, Any]) -> tuple[Conditions, Timing] | None:
    found = MEASURED.findall(answer["measured"])
    heading = None if found else ESTIMATE_HEADING.search(answer["explanation"])
    if heading:
        found = ESTIMATED.findall(answer["explanation"], heading.end())
    values = [(float(number.replace(",", "")), unit) for _, number, unit in found]
    if not values or not all(value for value, _ in values):
        return None
    speeds = [1 / (value * SECONDS[unit]) if heading else value for value, unit in values]
    gpu = heading[1] if heading else answer["gpu"]
    figures = [f"{number} {unit}" for _, number, unit in found]
    return (
        Conditions(bool(heading), gpu, tuple(case for case, _, _ in found)),
        Timing(student, figures, geometric_mean(speeds)),
    )


def rankings(
    exercise: str, students: list[dict[str, Any]]
) -> list[tuple[Conditions, list[Timing]]]:
    tables = defaultdict(list)
    for student in students:
        answer = student["answers"][exercise]
        if answer["status"] == "passed" and (found := timing_of(student, answer)):
            tables[found[0]].append(found[1])
    for timings in tables.values():
        timings.sort(key=lambda timing: -timing.speed)
        places: dict[float, int] = {}
        for place, timing in enumerate(timings, 1):
            timing.place = places.setdefault(timing.speed, place)  # equal speeds share a place
            timing.share_of_fastest = timing.speed / timings[0].speed
    return sorted(tables.items(), key=lambda table: (table[0].is_estimate, -len(table[1])))
