"""Puts a class's grades into the instructor's gradebook. ./workbook class runs this."""

from __future__ import annotations

import argparse
import csv
import json
import math
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from feedback import feedback_files, zipped
from matching import Student, match
from systems import Sheet, read_sheet
from table import Row, SheetError, number

NEEDS_A_PERSON = 3
NOT_ENTERED = "Handed in, but not entered"


@dataclass
class Grades:
    students: list[Student]
    out_of: float

    @staticmethod
    def load(file: Path) -> Grades:
        data = json.loads(file.read_text(encoding="utf-8"))
        return Grades([Student(**student) for student in data["students"]], data["out_of"])


class Filler:
    def __init__(self, sheet: Sheet, out_of: float) -> None:
        self.sheet = sheet
        self.out_of = out_of
        self.entered: list[Row] = []
        self.warnings: set[str] = set()
        self.lists: dict[str, list[str]] = defaultdict(list)

    def enter(self, student: Student, row: Row, who: str) -> None:
        if reason := self.sheet.why_fixed(row):
            self.lists["Left as they were"].append(f"{who} {reason}")
        elif student.points is None:
            self.lists["Left as they were"].append(f"{who} has no total yet")
        elif student.open_points:
            self.lists[NOT_ENTERED].append(
                f"{who}: has {student.points:g} of {self.out_of:g} points, and "
                f"{student.open_points:g} more could not be graded"
            )
        else:
            grade = round(student.points * self.scale(row), 2)
            before = row[self.sheet.column].strip()
            if before and number(before) != grade:
                self.lists["Changed"].append(f"{who}: from {before} to {grade:g}")
            row[self.sheet.column] = f"{grade:.2f}"
            self.entered.append(row)

    def scale(self, row: Row) -> float:
        maximum = self.sheet.maximum(row)
        if not maximum:
            self.warnings.add(f"The file gives no maximum, so these are out of {self.out_of:g}.")
        if not maximum or not self.out_of or math.isclose(maximum, self.out_of):
            return 1
        self.warnings.add(f"The totals are scaled from {self.out_of:g} to {maximum:g} points.")
        return maximum / self.out_of

    def report(self) -> str:
        heading = self.sheet.table.header[self.sheet.column]
        lines = [
            f'gradebook.csv is for {self.sheet.system}. Grades in "{heading}": {len(self.entered)}.'
        ]
        lines += sorted(self.warnings)
        for title, entries in self.lists.items():
            lines += [f"{title}:", *(f"  {entry}" for entry in entries)] if entries else []
        return "\n".join(lines)


def fill(sheet: Sheet, grades: Grades, out: Path) -> int:
    matching = match(grades.students, sheet)
    filler = Filler(sheet, grades.out_of)
    filler.lists[NOT_ENTERED] = matching.unmatched
    for student, row in matching.pairs:
        who = f"{sheet.name(row)} of {student}" if matching.is_of_groups else str(student)
        filler.enter(student, row, who)
    matched = {id(row) for _, row in matching.pairs}
    filler.lists["In the gradebook with no submission, and left as they were"] = [
        sheet.name(row) for row in sheet.students if id(row) not in matched
    ]
    (out / "gradebook.csv").write_bytes(sheet.upload(filler.entered).text().encode())
    print(filler.report())

    if files := feedback_files(matching, sheet):
        (out / "feedback.zip").write_bytes(zipped(files))
        print(f"feedback.zip is for {sheet.system} too. Submissions in it: {len(files)}.")
    else:
        print(f"There is no feedback.zip, since {sheet.system} would not recognise its files.")
    return NEEDS_A_PERSON if filler.lists[NOT_ENTERED] else 0


def write_matches(sheet: Sheet, file: Path, out: Path) -> None:
    """A group is late only if all its members are, since one may have an extension."""
    students = [Student(**student) for student in json.loads(file.read_text(encoding="utf-8"))]
    indices = {id(student): index for index, student in enumerate(students)}
    matching = match(students, sheet)
    owners = {id(row): indices[id(student)] for student, row in matching.pairs}
    answers = defaultdict(set)
    for student, row in matching.pairs:
        answers[id(student)].add(sheet.is_late(row))
    known = [answers[id(student)] - {None} for student in students]
    rows = [
        sheet.describe(row)
        | {"submission": owners.get(id(row)), "is_in_group": matching.is_of_groups}
        for row in sheet.students
    ]
    found = {"late": [all(each) if each else None for each in known], "rows": rows}
    (out / "matched.json").write_text(json.dumps(found), encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--column", default="")
    parser.add_argument("--encoding", default="UTF-8")
    parser.add_argument("--grades", type=Path, help="write gradebook.csv and feedback.zip")
    parser.add_argument("--match", type=Path, help="write matched.json for these students")
    parser.add_argument("--out", type=Path, help="a scratch folder")
    arguments = parser.parse_args()
    try:
        sheet = read_sheet(arguments.file, arguments.encoding, arguments.column)
        if arguments.match:
            write_matches(sheet, arguments.match, arguments.out)
        return fill(sheet, Grades.load(arguments.grades), arguments.out) if arguments.grades else 0
    except (SheetError, csv.Error, OSError) as error:
        print(f"{arguments.file} cannot be filled in: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
