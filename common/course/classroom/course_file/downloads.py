"""What ./workbook class knows about the students of one assignment."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass
class SheetRow:
    """A student in Canvas's export or Moodle's worksheet, as sheets/fill.py describes one."""

    name: str
    id: str
    other_ids: list[str]
    system: str
    submission: int | None  # an index into the download's submissions
    is_in_group: bool
    seconds_late: float | None
    handed_in: str


@dataclass
class Submission:
    name: str
    id: str
    email: str
    key: str  # the name of the feedback file
    origin: str
    late: bool | None
    handed_in: str
    rows: list[SheetRow]  # several for a group

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    @property
    def is_of_group(self) -> bool:
        return any(row.is_in_group for row in self.rows)


@dataclass
class Download:
    points: dict[str, float]  # of each exercise
    submissions: list[Submission]
    rows: list[SheetRow]

    @staticmethod
    def load(data: dict[str, Any]) -> Download:
        submissions = [Submission(**student, rows=[]) for student in data["students"]]
        rows = [SheetRow(**row) for row in data["sheet_rows"]]
        for row in rows:
            if row.submission is not None:
                submissions[row.submission].rows.append(row)
        return Download(data["points"], submissions, rows)
