"""A gradebook's cells, as a system exported them or a spreadsheet saved them again."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Row = list[str]


class SheetError(Exception):
    """Something about the file that the instructor can put right."""


def plain(text: str) -> str:
    """For comparing names, whatever their letter case and spacing."""
    return " ".join(text.split()).casefold()


def number(text: str) -> float | None:
    """As Canvas reads one: the last point or comma is the decimal mark."""
    digits = re.fullmatch(r"([\d.,]*?)(?:[.,](\d+))?", "".join(text.split()))
    if not digits or not any(map(str.isdigit, text)):
        return None
    return float(re.sub(r"\D", "", digits[1]) + "." + (digits[2] or "0"))


def as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas, quoted or not."""
    return "'" + cell if re.match(r"\s*[=+@-].", cell, re.DOTALL) else cell


@dataclass
class Table:
    header: Row
    rows: list[Row]  # each as long as the header

    def columns(self, *names: str) -> list[int]:
        wanted = {plain(name) for name in names}
        return [i for i, name in enumerate(self.header) if plain(name) in wanted]

    def text(self) -> str:
        """With commas, which both systems take whatever the instructor's language."""
        out = io.StringIO()
        csv.writer(out).writerows([self.header, *self.rows])
        return out.getvalue()


def rectangle(header: Row, rows: list[Row]) -> Table:
    """Both importers refuse the empty rows and columns that a spreadsheet may add."""
    width = max(i for i, name in enumerate(header) if name.strip()) + 1
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    for row in rows:
        if any(cell.strip() for cell in row[width:]):
            raise SheetError(f"the row that starts '{row[0]}' has a value beyond the last heading")
    return Table(
        [name.strip() for name in header[:width]], [(row + [""] * width)[:width] for row in rows]
    )


def read_table(file: Path, encoding: str, is_header: Callable[[Row], bool]) -> Table:
    try:
        text = file.read_bytes().decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise SheetError(f"there is no encoding called '{encoding}'") from None
    except UnicodeError:
        raise SheetError(
            f"it is not {encoding} text. Save it as CSV in UTF-8, or name its encoding, "
            "as in --gradebook-encoding cp1252"
        ) from None
    # The separator that the spreadsheet chose is the one that gives the system's own headings.
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        header = next(filter(is_header, reader), None)
        if header:
            return rectangle(header, list(reader))
    raise SheetError(
        "it has neither Canvas's headings (Student and ID first, then Section) nor Moodle's "
        "(Identifier, Grade). "
        "For a Moodle worksheet in another language, name its column of grades with --column"
    )
