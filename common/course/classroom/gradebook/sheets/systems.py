"""What Canvas's gradebook and Moodle's grading worksheet keep where."""

from __future__ import annotations

import html
import re
from abc import ABC, abstractmethod
from pathlib import Path

from table import Row, SheetError, Table, as_text, number, plain, read_table


class Sheet(ABC):
    """A table, the column that our grades go into, and the rows that are students."""

    system: str
    names: tuple[str, ...]  # of the columns that hold a student's name
    other_ids: tuple[str, ...]  # and of those that hold an id that is not the system's own
    table: Table
    column: int
    students: list[Row]

    @abstractmethod
    def own_id(self, row: Row) -> str:
        """The number that is also in the names of the system's download."""

    @abstractmethod
    def maximum_text(self, row: Row) -> str:
        """What the grade is out of, or nothing if the file does not say."""

    @abstractmethod
    def why_fixed(self, row: Row) -> str | None:
        """Why the student's grade is not ours to set."""

    @abstractmethod
    def upload(self, graded: list[Row]) -> Table:
        """What to import, once these rows have their new grades."""

    def is_late(self, row: Row) -> bool | None:
        """None if the file does not say."""
        return None

    def seconds_late(self, row: Row) -> float | None:
        return None

    def describe(self, row: Row) -> dict[str, object]:
        """For course_file/downloads.py."""
        times = [row[i] for i in self.table.columns("Last modified (submission)")]
        return {
            "name": " ".join(row[i] for i in self.table.columns(*self.names)) or self.own_id(row),
            "id": self.own_id(row),
            "other_ids": [row[i].strip() for i in self.table.columns(*self.other_ids)],
            "system": self.system,
            "seconds_late": self.seconds_late(row),
            "handed_in": times[0] if times else "",
        }

    def maximum(self, row: Row) -> float | None:
        text = self.maximum_text(row).strip()
        if text and number(text) is None:
            raise SheetError(f"the maximum grade, '{text}', is not a plain number")
        return number(text)

    def name(self, row: Row) -> str:
        name = " ".join(row[i] for i in self.table.columns(*self.names))
        return " ".join(f"{name} ({self.own_id(row)})".split())

    def choose(self, matches: list[int], candidates: list[int], wanted: str) -> int:
        if len(matches) == 1:
            return matches[0]
        if not candidates:
            raise SheetError(f"it has no assignment. Create one in {self.system}, and export again")
        if wanted:
            doubt = f"{'more than one' if matches else 'no'} column is called '{wanted}'"
        else:
            doubt = "it is not clear which column the grades are for"
        names = "".join(f"\n  {self.table.header[i]}" for i in candidates)
        raise SheetError(f"{doubt}. Give --column one of these:{names}")


class Canvas(Sheet):
    system = "Canvas"
    names = ("Student", "FirstName", "LastName")
    other_ids = ("SIS User ID", "SIS Login ID", "Integration ID")
    ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)  # its title, and Canvas's number for it

    @staticmethod
    def is_header(row: Row) -> bool:
        cells = [cell.strip() for cell in row]
        starts = cells[:2] == ["Student", "ID"] or cells[:3] == ["LastName", "FirstName", "ID"]
        return starts and "Section" in cells

    def __init__(self, table: Table, wanted: str) -> None:
        self.table = table
        self._id = table.columns("ID")[0]
        self._possible = next((row for row in table.rows if "Points Possible" in row[0]), None)
        self.students = [row for row in table.rows if row[self._id].strip()]
        for row in self.students:
            if not self.own_id(row).isdigit():
                raise SheetError(
                    f"the ID of {self.name(row)} is no longer a whole number. Export the file again"
                )
        titles = {
            i: title[1]
            for i, name in enumerate(table.header)
            if (title := self.ASSIGNMENT.fullmatch(name))
            and not (self._possible and "read only" in self._possible[i])
        }
        matches = [
            i
            for i, title in titles.items()
            if not wanted or plain(wanted) in (plain(title), plain(table.header[i]))
        ]
        self.column = self.choose(matches, list(titles), wanted)

    def own_id(self, row: Row) -> str:
        return row[self._id].strip()

    def maximum_text(self, row: Row) -> str:
        return self._possible[self.column] if self._possible else ""

    def why_fixed(self, row: Row) -> str | None:
        return "is excused" if plain(row[self.column]) == "ex" else None

    def upload(self, graded: list[Row]) -> Table:
        """Canvas takes every cell as a change, even a blank or the maximum. So whatever else the
        export holds would undo the changes that have been made since."""
        identity = self.table.columns(*self.names, "ID", *self.other_ids, "Root Account", "Section")
        ids = {id(row) for row in graded}
        header, *rows = (
            [as_text(row[i]) for i in [*identity, self.column]]
            for row in [self.table.header, *self.students]
            if id(row) in ids or row is self.table.header
        )
        return Table(header, rows)


class Moodle(Sheet):
    """The headings are in the instructor's language, and their order is the same in every one."""

    system = "Moodle"
    names = ("Full name", "First name", "Last name")
    other_ids = ("ID number", "Email address", "Username")
    PARTICIPANT = re.compile(r"\D+(\d+)\s*")
    SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}

    @staticmethod
    def is_header(row: Row, wanted: str) -> bool:
        cells = {plain(cell) for cell in row}
        return len(row) > 3 and ("identifier" in cells or bool(wanted and plain(wanted) in cells))

    def __init__(self, table: Table, wanted: str) -> None:
        self.table = table
        self._id = [*table.columns("Identifier"), 0][0]
        self.students = [row for row in table.rows if self.PARTICIPANT.fullmatch(row[self._id])]
        if not self.students:
            raise SheetError(
                "it lists no participants. It must be Canvas's export, with its first columns as "
                "they were, or the grading worksheet of one Moodle assignment"
            )
        every = list(range(len(table.header)))
        self.column = self.choose(table.columns(wanted or "Grade"), every, wanted)
        if table.columns("Scale"):
            raise SheetError("the assignment is graded on a scale. Set its grade type to Point")
        self._maximum = [*table.columns("Maximum grade"), self.column + 1][0]
        if table.columns("Grade"):
            # A spreadsheet may have written 55,50, which Moodle in English would store as 55.
            for row in self.students:
                for i in {self.column, *table.columns("Maximum grade")}:
                    row[i] = re.sub(r"^(\d+),(\d+)$", r"\1.\2", row[i])

    def own_id(self, row: Row) -> str:
        return self.PARTICIPANT.sub(r"\1", row[self._id])

    def maximum_text(self, row: Row) -> str:
        return row[self._maximum] if self._maximum < len(row) else ""

    def why_fixed(self, row: Row) -> str | None:
        locked = any(plain(row[i]) == "no" for i in self.table.columns("Grade can be changed"))
        return "has a grade that is locked" if locked else None

    def is_late(self, row: Row) -> bool | None:
        statuses = [plain(row[i]) for i in self.table.columns("Status")]
        if not statuses or not statuses[0].startswith("submitted"):
            return None
        return "late" in statuses[0].split()

    def seconds_late(self, row: Row) -> float | None:
        """Moodle rounds the time down to two units, so "2 days late" is more than two days."""
        statuses = " ".join(plain(row[i]) for i in self.table.columns("Status"))
        delay = re.search(r"((?:\d+ (?:year|day|hour|min|sec)s? )+)late", statuses)
        if not delay:
            return None
        parts = re.findall(r"(\d+) (year|day|hour|min|sec)", delay[1])
        seconds: int = sum(int(count) * self.SECONDS[unit] for count, unit in parts)
        return seconds + (0 if parts[-1][1] == "sec" else 0.5)

    def upload(self, graded: list[Row]) -> Table:
        """Every student, since Moodle itself skips any whose grade has changed since the export."""
        typed = {*range(self.column), *self.table.columns("Online text")}
        rows = [
            [as_text(cell) if i in typed else cell for i, cell in enumerate(row)]
            for row in self.students
        ]
        return Table(self.table.header, rows)

    def group_column(self, folders: set[str]) -> int | None:
        """Only an assignment for groups has one. In another language it is known by its cells,
        which are the names of the download's folders. The first two columns name the student."""
        if self.table.columns("Grade"):
            return next(iter(self.table.columns("Group")), None)
        columns = range(2, self.column)
        return next(
            (i for i in columns if any(folders & folder_names(row[i]) for row in self.students)),
            None,
        )


def folder_names(group: str) -> set[str]:
    """What Moodle may call a group's folder. It leaves out what a file name cannot hold, and may
    first have escaped the name for HTML."""
    return {
        plain(re.sub(r"""[&<>"`|':\\/]""", "", name).replace("_", " "))
        for name in (group, html.escape(group, quote=False))
    } - {""}


def read_sheet(file: Path, encoding: str, column: str) -> Sheet:
    table = read_table(
        file, encoding, lambda row: Canvas.is_header(row) or Moodle.is_header(row, column)
    )
    sheet = Canvas(table, column) if Canvas.is_header(table.header) else Moodle(table, column)
    # So that a maximum that cannot be used is refused before the grading.
    lacking = [row for row in sheet.students if sheet.maximum(row) is None]
    if 0 < len(lacking) < len(sheet.students):
        raise SheetError(f"the maximum grade of {sheet.name(lacking[0])} is empty")
    return sheet
