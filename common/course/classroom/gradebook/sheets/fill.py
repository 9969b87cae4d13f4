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
UNMATCHED = "Handed in, but not entered"


@dataclass
class Grades:
    students: list[Student]
    out_of: float
    within_reach: float  # less than that if nothing could be timed

    @staticmethod
    def load(file: Path) -> Grades:
        data = json.loads(file.read_text(encoding="utf-8"))
        students = [Student(**student) for student in data["students"]]
        return Grades(students, data["out_of"], data["within_reach"])

    def scale_to(self, maximum: float | None) -> float:
        if not maximum or not self.out_of or math.isclose(maximum, self.within_reach):
            return 1
        return maximum / self.out_of


class Filler:
    def __init__(self, sheet: Sheet, grades: Grades) -> None:
        self.sheet = sheet
        self.grades = grades
        self.entered = 0
        self.warnings: set[str] = set()
        self.lists: dict[str, list[str]] = defaultdict(list)

    def enter(self, student: Student, row: Row) -> None:
        if reason := self.sheet.why_fixed(row):
            self.lists["Left as they were"].append(f"{student} {reason}")
            return
        if student.points is None:
            self.lists["Left as they were"].append(f"{student} has no total yet")
            return
        grade = round(student.points * self.scale(row), 2)
        before = row[self.sheet.column].strip()
        if number(before) != grade:
            row[self.sheet.column] = f"{grade:.2f}"
            if before:
                self.lists["Changed"].append(f"{student}: from {before} to {grade:g}")
        self.entered += 1

    def scale(self, row: Row) -> float:
        grades, maximum = self.grades, self.sheet.maximum(row)
        scale = grades.scale_to(maximum)
        if not maximum:
            self.warnings.add(f"The file gives no maximum, so these are out of {grades.out_of:g}.")
        if scale != 1:
            self.warnings.add(
                f"The totals are scaled from {grades.out_of:g} to {maximum:g} points."
            )
        if maximum and grades.within_reach * scale < maximum - 0.005:
            self.warnings.add(
                f"With no GPU, the best grade is {grades.within_reach * scale:.4g} of {maximum:g}. "
                "To leave speed out, give it a weight of 0 in chapters/marking.json."
            )
        return scale

    def report(self) -> str:
        heading = self.sheet.table.header[self.sheet.column]
        lines = [
            f'gradebook.csv is for {self.sheet.system}. Grades in "{heading}": {self.entered}.'
        ]
        lines += sorted(self.warnings)
        for title, entries in self.lists.items():
            lines += [f"{title}:", *(f"  {entry}" for entry in entries)] if entries else []
        return "\n".join(lines)


def replace(file: Path, content: bytes) -> None:
    """Keeps the one before, which may be the instructor's export, or hold their edits."""
    if file.exists() and file.read_bytes() != content:
        file.replace(file.with_suffix(".previous" + file.suffix))
    file.write_bytes(content)


def fill(sheet: Sheet, grades: Grades, out: Path) -> int:
    matching = match(grades.students, sheet)
    filler = Filler(sheet, grades)
    filler.lists[UNMATCHED] = matching.unmatched
    for student, row in matching.pairs:
        filler.enter(student, row)
    matched = {id(row) for _, row in matching.pairs}
    filler.lists["In the gradebook with no submission, and left as they were"] = [
        sheet.name(row) for row in sheet.students if id(row) not in matched
    ]
    replace(out / "gradebook.csv", sheet.table.text().encode())
    print(filler.report())

    archive = out / "feedback.zip"
    if files := feedback_files(matching.pairs, sheet):
        archive.write_bytes(zipped(files))
        print(f"feedback.zip is for {sheet.system} too. Students in it: {len(files)}.")
    else:
        archive.unlink(missing_ok=True)
        print(f"There is no feedback.zip, since {sheet.system} would know none of its files.")
    return NEEDS_A_PERSON if matching.unmatched else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--column", default="")
    parser.add_argument("--encoding", default="UTF-8")
    parser.add_argument("--grades", type=Path, help="without this, the file is only checked")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    try:
        sheet = read_sheet(arguments.file, arguments.encoding, arguments.column)
        return fill(sheet, Grades.load(arguments.grades), arguments.out) if arguments.grades else 0
    except (SheetError, csv.Error, OSError) as error:
        print(f"{arguments.file} cannot be filled in: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
