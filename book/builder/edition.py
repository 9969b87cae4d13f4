"""Which pages an edition has, and in what order."""

import json
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GLOSSARY = ROOT / "book/glossary.md"
TEACHING = ROOT / "book/teaching"
KINDS = ["answers", "hazards", "technique", "speed"]

# A page of the manual that is in neither list follows the student's pages, in both editions.
STUDENTS_MANUAL = ["setup", "package", "commands", "debugging", "programs", "projects", "grading"]
STUDENTS_MANUAL += ["simulator", "profiling", "generating", "results"]
INSTRUCTORS_MANUAL = ["running-a-class", "course-file", "class-reports", "marking", "gradebooks"]
INSTRUCTORS_MANUAL += ["gradescope", "slides-and-exams", "adding-a-chapter", "architecture"]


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
    number: str = ""  # the numbers of its sections and figures start with this
    has_number_in_title: bool = False


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def chapter_number(chapter: str) -> str:
    return chapter.removeprefix("ch").lstrip("0")


def markdown_page(name: str, source: Path, number: str = "") -> Page:
    return Page(name, source, read(source), number=number)


def chapter_page(prefix: str, letter: str, source: Path) -> Page:
    chapter = source.parent.name
    return markdown_page(prefix + chapter, source, letter + chapter_number(chapter))


def numbered_pages(prefix: str, letter: str, sources: list[Path]) -> list[Page]:
    return [
        Page(prefix + path.stem, path, read(path), number=f"{letter}{n}", has_number_in_title=True)
        for n, path in enumerate(sources, 1)
    ]


def example_page(source: Path) -> Page:
    name = source.stem
    markdown = (
        f"# {source.name}\n\n"
        "A worked example from [its lesson](../README.md). This runs it on the simulator. "
        "Add `--gpu` to run it on your GPU.\n\n"
        f"```sh\n./workbook run {source.relative_to(ROOT)}\n```\n\n"
        f"```cpp\n{read(source)}```\n"
    )
    return Page(f"example-{name.replace('_', '-')}", source, markdown)


def part(name: str, title: str, children: list[Page]) -> list[Page]:
    """A page that lists its children, and then the children."""
    return [Page(name, ROOT / name, f"# {title}\n", children), *children] if children else []


def manual_place(path: Path) -> tuple[bool, int, str]:
    """The instructor's pages are last, so the others have the same numbers in both editions."""
    order = [*STUDENTS_MANUAL, *INSTRUCTORS_MANUAL, path.stem]
    return path.stem in INSTRUCTORS_MANUAL, order.index(path.stem), path.stem


def is_for_instructors(path: Path) -> bool:
    in_manual = path.parent == ROOT / "book/manual" and path.stem in INSTRUCTORS_MANUAL
    return in_manual or TEACHING in path.parents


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
        self.catalog = json.loads(read(catalog))
        self.exercises = [
            Exercise(e["name"], e["chapter"], e["title"], e["points"], e["checks"].split(";"))
            for e in self.catalog["exercises"]
        ]
        self.weights = read_weights(ROOT / "chapters/marking.json")
        self.headers = sorted(ROOT.glob("chapters/*/contract.hpp"))
        self.headers += sorted(ROOT.glob("common/cuda/*.hpp"))

        lessons = sorted(ROOT.glob("chapters/*/README.md"))
        examples = sorted(ROOT.glob("chapters/*/examples/*.cu"))
        sources = sorted(ROOT.glob("book/manual/*.md"), key=manual_place)
        manual = numbered_pages("manual-", "M", sources)
        self.pages = [markdown_page("index", ROOT / "book/README.md", "0")]
        self.lessons = [chapter_page("", "", path) for path in lessons]
        self.pages += self.lessons
        self.pages.append(markdown_page("glossary", GLOSSARY))
        if instructor:
            plans = numbered_pages("teaching-", "P", sorted(TEACHING.glob("*.md")))
            self.pages += part("teaching-plans", "Planning a course", plans)
            self.pages += part("teaching", "Solutions and teaching notes", self._teaching_pages())
        self.pages += part("examples", "Worked examples", [example_page(p) for p in examples])
        self.pages += part(
            "manual", "Manual", [page for page in manual if not is_for_instructors(page.source)]
        )
        if instructor:
            rest = [page for page in manual if is_for_instructors(page.source)]
            self.pages += part("instructors-manual", "Instructor's manual", rest)

    def chapters(self, names: list[str]) -> list[str]:
        """Those that are named, as ch03 or as 3. With no names, all of them."""
        known = {lesson.number: lesson.name for lesson in self.lessons}
        for name in names:
            if chapter_number(name) not in known:
                choices = " ".join(known.values())
                raise BookError(f"there is no chapter called '{name}'. These exist: {choices}")
        return sorted({known[chapter_number(name)] for name in names} or known.values())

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
        return [chapter_page("teaching-", "T", path) for path in notes]
