"""Which pages an edition has, and in what order."""

import json
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GLOSSARY = ROOT / "book/glossary.md"
KINDS = ["answers", "hazards", "technique", "speed"]

# Any other page of the manual follows these.
MANUAL_ORDER = ["setup", "package", "commands", "debugging", "programs", "projects", "grading"]
MANUAL_ORDER += ["simulator", "results", "running-a-class", "marking", "gradebooks", "gradescope"]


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


def read_weights(file: Path) -> dict[str, float]:
    """As common/course/judge/marking.hpp has them."""
    weights = {"answers": 40.0, "hazards": 20.0, "technique": 20.0, "speed": 20.0}
    try:
        chosen = json.loads(read(file)).get("weights", {}) if file.exists() else {}
        return {kind: float(chosen.get(kind, weight)) for kind, weight in weights.items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise BookError(f"{file} cannot be read: {error}") from None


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
        self.weights = read_weights(ROOT / "chapters/marking.json")
        self.headers = sorted(ROOT.glob("chapters/*/contract.hpp"))
        self.headers += sorted(ROOT.glob("common/cuda/*.hpp"))

        lessons = sorted(ROOT.glob("chapters/*/README.md"))
        examples = sorted(ROOT.glob("chapters/*/examples/*.cu"))
        manual = sorted(ROOT.glob("book/manual/*.md"), key=manual_place)
        self.pages = [markdown_page("index", ROOT / "book/README.md")]
        self.lessons = [markdown_page(path.parent.name, path) for path in lessons]
        self.pages += self.lessons
        self.pages.append(markdown_page("glossary", GLOSSARY))
        if instructor:
            self.pages += part("teaching", "Solutions and teaching notes", self._teaching_pages())
        self.pages += part("examples", "Worked examples", [example_page(p) for p in examples])
        self.pages += part(
            "manual", "Manual", [markdown_page(f"manual-{p.stem}", p) for p in manual]
        )

    def shares(self, exercise: Exercise) -> dict[str, float]:
        """As the grader divides them: the answers keep the share of any check that is lacking."""
        unit = exercise.points / sum(self.weights.values())
        further = {kind: unit * self.weights[kind] for kind in KINDS if kind in exercise.checks}
        return {"answers": exercise.points - sum(further.values()), **further}

    @staticmethod
    def _teaching_pages() -> list[Page]:
        notes = sorted(ROOT.glob("chapters/*/instructor.md"))
        if not notes or not (ROOT / "solutions").is_dir():
            raise BookError("this copy has no solutions, so it has no instructor's edition")
        return [markdown_page(f"teaching-{path.parent.name}", path) for path in notes]
