"""Comments in the Markdown that the book replaces with what is written down elsewhere.

<!-- contract: -->            the rules at the top of the chapter's contract.hpp
<!-- contract: f g -->        those functions' contracts, with the exercise's points and hints
<!-- listing: FILE -->        says which compiled file the next listing is from
<!-- mistake: CASE -->        says which case of tests/corpus gives the next block's message
<!-- solution: EXERCISE -->   the reference solution; only in the instructor's edition. If there is
                              a plain model answer, that comes first. `EXERCISE plain` and
                              `EXERCISE tuned` give one of the two.
<!-- marks: -->               the chapter's marking scheme

A link to a Markdown file in book/results/, alone in its paragraph, is replaced by that file. If it
goes with a plot, only its finding is in view, and the rest is folded. The lab's log is left out.
"""

from __future__ import annotations

import re
from itertools import dropwhile, takewhile
from pathlib import Path
from urllib.parse import unquote

from edition import KINDS, ROOT, BookError, Edition, Exercise, read
from tree import Node, listing, parse, text

POWER = re.compile(r"\b(2|10)\^(-?\d+)")


def raise_powers(node: Node) -> list[Node] | None:
    if node.tag == "code":
        return [node]
    if power := node.tag == "text" and POWER.search(node.content):
        rest = text(node.content[power.end() :])
        before = text(node.content[: power.end(1)])
        return [before, Node("sup", [text(power[2])]), *(raise_powers(rest) or [rest])]
    return None


def with_powers(markdown: str, source: Path) -> list[Node]:
    document = parse(markdown, source)
    document.rewrite(raise_powers)
    return document.children


def box(kind: str, children: list[Node]) -> Node:
    return Node("div", children, {"class": kind})


def folded(kind: str, summary: str, children: list[Node]) -> Node:
    return Node("details", [Node("summary", [text(summary)]), *children], {"class": kind})


def prose(comment: str, header: Path) -> list[Node]:
    lines = [line[4:] for line in comment.splitlines() if line.startswith("///")]
    for i, (label, colon, rest) in enumerate(line.partition(":") for line in lines):
        if colon and label in ("Technique", "Speed"):
            lines[i] = f"**{label}:**{rest}"
    return with_powers("\n".join(lines), header)


def declarations(header: Path, function: str) -> list[Node]:
    found = []
    for block in read(header).split("\n\n"):
        code = "".join(f"{line}\n" for line in block.splitlines() if not line.startswith("///"))
        if f" {function}(" in code:
            found += [listing(code, "cpp"), *prose(block, header)]
    if not found:
        raise BookError(f"{header} does not declare {function}")
    return found


def hints(file: Path, exercise: Exercise) -> list[Node]:
    blocks = parse(read(file), file).children
    rest = list(dropwhile(lambda node: (node.tag, node.text()) != ("h2", exercise.name), blocks))
    section = takewhile(lambda node: node.tag != "h2", rest[1:])
    items = [item for node in section if node.tag == "ol" for item in node.children]
    return [folded("hint", f"Hint {n}", item.children) for n, item in enumerate(items, 1)]


def contract(edition: Edition, chapter: Path, functions: list[str]) -> list[Node]:
    header = chapter / "contract.hpp"
    if not functions:
        # The first paragraph is the file's title.
        return prose(read(header).partition("#pragma")[0], header)[1:]
    inside = [node for function in functions for node in declarations(header, function)]
    after = []
    for exercise in (e for e in edition.exercises if e.name in functions):
        shares = edition.shares(exercise).items()
        points = ", ".join(f"{kind} {share:.3g}" for kind, share in shares)
        inside += parse(f"**{exercise.points:g} points:** {points}.", header).children
        inside.append(listing(f"./workbook grade {exercise.name}\n", "sh"))
        after.append(box("hints", hints(chapter / "hints.md", exercise)))
    return [box("contract", inside), *after]


def marks(edition: Edition, chapter: Path) -> list[Node]:
    rows = [["Exercise", *(kind.capitalize() for kind in KINDS), "Total"], ["---"] * 6]
    for exercise in edition.exercises:
        if exercise.chapter == chapter.name:
            points = edition.shares(exercise)
            cells = [f"{points[kind]:.3g}" if kind in points else "–" for kind in KINDS]
            rows.append([f"`{exercise.name}`", *cells, f"{exercise.points:g}"])
    return parse("".join(f"| {' | '.join(row)} |\n" for row in rows), chapter).children


def with_own_headers(file: Path) -> list[Path]:
    """A source, and then the headers beside it that it includes."""
    names = re.findall(r'^#include "([^"/]+)"', read(file), re.MULTILINE)
    headers = [file.parent / name for name in names if (file.parent / name).is_file()]
    return list(dict.fromkeys([file, *(f for header in headers for f in with_own_headers(header))]))


def solution(chapter: Path, exercise: str, choice: list[str]) -> list[Node]:
    file = Path(chapter.name, f"{exercise}.cu")
    plain, tuned = ROOT / "solutions/plain" / file, ROOT / "solutions" / file
    choices = {
        "": [plain, tuned] if plain.exists() else [tuned],
        "plain": [plain],
        "tuned": [tuned],
    }
    sources = choices.get(" ".join(choice), [])
    if not sources or not all(source.is_file() for source in sources):
        raise BookError(f"{chapter.name} has no solution called {' '.join([exercise, *choice])}")
    files = [file for source in sources for file in with_own_headers(source)]
    nodes = []
    for file in files:
        if len(files) > 1:
            nodes.append(box("listing", [text(str(file.relative_to(ROOT)))]))
        nodes.append(listing(read(file), "cpp"))
    return nodes


def recorded(table: Path) -> Node:
    # A lab writes its log, its table, its finding and its method, in that order.
    blocks = [block for block in with_powers(read(table), table) if block.tag != "pre"]
    if table.with_suffix(".svg").exists() and len(blocks) > 1:
        *figures, finding, method = blocks
        summary = "The numbers, and how they were measured" if figures else "How it was measured"
        blocks = [finding, folded("method", summary, [*figures, method])]
    return box("recorded", blocks)


def linked_results(paragraph: Node, source: Path) -> Path | None:
    if [child.tag for child in paragraph.children] != ["a"]:
        return None
    path = (source.parent / unquote(paragraph.children[0].attributes.get("href", ""))).resolve()
    is_table = ROOT / "book/results" in path.parents and path.suffix == ".md"
    return path if is_table and path.is_file() else None


def carry_out(edition: Edition, source: Path, comment: str) -> list[Node]:
    directive, _, rest = comment.partition(":")
    chapter, words = source.parent, rest.split()
    if directive == "contract":
        return contract(edition, chapter, words)
    if directive == "marks":
        return marks(edition, chapter)
    if directive == "listing":
        return [box("listing", [Node("a", [text(Path(words[0]).name)], {"href": words[0]})])]
    if directive == "mistake":
        return [box("listing", [text("The grader says")])]
    if directive == "solution":
        if not edition.instructor:
            raise BookError(f"{source} would put a solution in the student's edition")
        return solution(chapter, words[0], words[1:])
    return []


def expand(edition: Edition, source: Path, document: Node) -> None:
    """Any other comment is dropped."""

    def replacement(node: Node) -> list[Node] | None:
        if node.tag == "comment":
            return carry_out(edition, source, node.content)
        table = linked_results(node, source) if node.tag == "p" else None
        return [recorded(table)] if table else None

    document.rewrite(replacement)
