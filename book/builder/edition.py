"""Which pages an edition has, and in what order."""

import json
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Any other page of the manual follows these.
MANUAL_ORDER = ["setup", "commands", "debugging", "programs", "grading", "simulator", "results"]


class BookError(Exception):
    """Something that the person who builds the book can put right."""


@dataclass
class Exercise:
    name: str
    chapter: str
    title: str
    points: float
    checks: list[str]


@dataclass
class Page:
    name: str  # of its HTML file
    source: Path  # its links are relative to this
    markdown: str
    children: list["Page"] = field(default_factory=list)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def markdown_page(name: str, source: Path) -> Page:
    return Page(name, source, read(source))


def example_page(source: Path) -> Page:
    name = source.stem
    markdown = (
        f"# {source.name}\n\n"
        "A worked example from [its lesson](../README.md). To run it on the simulator:\n\n"
        f"```sh\ncmake --build build --target example_{name}\nbuild/examples/{name}\n```\n\n"
        f"```cpp\n{read(source)}```\n"
    )
    return Page(f"example-{name.replace('_', '-')}", source, markdown)


def part(name: str, title: str, children: list[Page]) -> list[Page]:
    """A page that lists its children, and then the children."""
    return [Page(name, ROOT / name, f"# {title}\n", children), *children] if children else []


def manual_place(path: Path) -> tuple[int, str]:
    return [*MANUAL_ORDER, path.stem].index(path.stem), path.stem


class Edition:
    def __init__(self, catalog: Path, instructor: bool) -> None:
        if not catalog.exists():
            raise BookError(f"{catalog} is missing. Run this as ./workbook book.")
        self.title = "Instructor's edition" if instructor else "Student's edition"
        self.instructor = instructor
        self.exercises = [
            Exercise(e["name"], e["chapter"], e["title"], e["points"], e["checks"].split(";"))
            for e in json.loads(read(catalog))["exercises"]
        ]
        self.headers = sorted(ROOT.glob("chapters/*/contract.hpp"))
        self.headers += sorted(ROOT.glob("common/cuda/*.hpp"))

        lessons = sorted(ROOT.glob("chapters/*/README.md"))
        examples = sorted(ROOT.glob("chapters/*/examples/*.cu"))
        manual = sorted(ROOT.glob("book/manual/*.md"), key=manual_place)
        self.pages = [markdown_page("index", ROOT / "book/README.md")]
        self.pages += [markdown_page(path.parent.name, path) for path in lessons]
        if instructor:
            self.pages += part("teaching", "Solutions and teaching notes", self._teaching_pages())
        self.pages += part("examples", "Worked examples", [example_page(p) for p in examples])
        self.pages += part(
            "manual", "Manual", [markdown_page(f"manual-{p.stem}", p) for p in manual]
        )

    @staticmethod
    def _teaching_pages() -> list[Page]:
        notes = sorted(ROOT.glob("chapters/*/instructor.md"))
        if not notes or not (ROOT / "solutions").is_dir():
            raise BookError("this copy has no solutions, so it has no instructor's edition")
        return [markdown_page(f"teaching-{path.parent.name}", path) for path in notes]
