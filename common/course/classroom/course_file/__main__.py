"""python.sh course_file STEP INPUT OUTPUT. course_file.cpp writes and reads those JSON files."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from .course import ASSIGNMENT_KEYS, Assignment, Course, read_course
from .downloads import Download
from .people import Register
from .rules import Rules
from .totals import Graded, term_rows
from .values import CourseError, Value


def located(value: Value) -> dict[str, str]:
    return {"text": value.text(), "where": value.where}


def outline(assignment: Assignment) -> dict[str, Any]:
    fields = dict(assignment.fields)
    exercises = fields.pop("exercises").one_or_more() if "exercises" in fields else []
    settings = {key: located(fields[key]) for key in ASSIGNMENT_KEYS if key in fields}
    return settings | {"name": assignment.name, "exercises": list(map(located, exercises))}


def answer(step: str, course: Course, request: dict[str, Any]) -> Any:
    if step == "outline":
        return {"title": course.title, "assignments": list(map(outline, course.assignments))}
    downloads = {name: Download.load(data) for name, data in request["downloads"].items()}
    register = Register(course.students, downloads)
    rules = {
        assignment.name: Rules(course, assignment, register)
        for assignment in course.assignments
        if assignment.name in downloads
    }
    if step == "decide":
        return {name: each.decisions() for name, each in rules.items()}
    return term_rows(register, [Graded(rules[name], **request["grades"][name]) for name in rules])


def main(step: str, input_file: str, output_file: str) -> int:
    request = json.loads(Path(input_file).read_bytes())
    try:
        course = read_course(Path(request["file"]), request["shown_as"])
        Path(output_file).write_text(json.dumps(answer(step, course, request)), "utf-8")
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
