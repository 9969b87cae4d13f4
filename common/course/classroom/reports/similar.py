"""The pairs of similar answers in a class, as rows for similar.csv and as a page."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .fingerprints import Code, book_code, fingerprints_of, highlighted, read_code
from .pages import write_page
from .ranking import Pair, rank


@dataclass
class Answer:
    name: str
    id: str
    text: str


@dataclass
class Match:
    exercise: str
    first: Answer
    second: Answer
    pair: Pair
    typical_shared: float
    given: frozenset[int]

    def sides(self) -> list[tuple[Answer, str]]:
        answers = (self.first, self.second)
        return list(zip(answers, highlighted(*(Code(own.text, self.given) for own in answers))))

    def row(self) -> dict[str, Any]:
        return {
            "texts": [
                self.exercise,
                self.first.name,
                self.first.id,
                self.second.name,
                self.second.id,
            ],
            "numbers": [
                round(x, 3) for x in (self.pair.score, self.pair.shared, self.typical_shared)
            ],
            "same_text": self.pair.is_same_text,
        }


def text_of(files: list[str]) -> str:
    """The answer's own file comes first, so that its line numbers are right."""
    main, *headers = map(Path, files)
    return read_code(main) + "".join(f"\n// {own.name}\n{read_code(own)}" for own in headers)


def answers_to(exercise: str, students: list[dict[str, Any]]) -> list[Answer]:
    """A group's members have one submission between them, so they are not compared."""
    groups = defaultdict(list)
    for student in students:
        if student["answers"][exercise]["files"]:
            groups[student["submission"]].append(student)
    return [
        Answer(
            ", ".join(member["name"] for member in members),
            ", ".join(member["id"] for member in members if member["id"]),
            text_of(members[0]["answers"][exercise]["files"]),
        )
        for members in groups.values()
    ]


def find_matches(data: dict[str, Any]) -> list[Match]:
    book: frozenset[int] | None = None
    matches = []
    for exercise in data["exercises"]:
        answers = answers_to(exercise["name"], data["students"])
        if not answers:
            continue
        book = book or fingerprints_of(book_code(Path(data["root"])))
        given = book | fingerprints_of([read_code(Path(file)) for file in exercise["given"]])
        references = [
            Answer(name, "", read_code(Path(file))) for name, file in exercise["references"].items()
        ]
        ranking = rank([own.text for own in answers], [own.text for own in references], given)
        both = answers + references
        matches += [
            Match(exercise["name"], both[x.first], both[x.second], x, ranking.typical_shared, given)
            for x in ranking.pairs
        ]
    return sorted(matches, key=lambda match: -match.pair.score)


def write_similar(data: dict[str, Any], page: Path) -> list[dict[str, Any]]:
    matches = find_matches(data)
    write_page("similar.html", page, title=data["title"], matches=matches)
    return [match.row() for match in matches]
