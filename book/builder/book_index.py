"""The index: where the lessons use the glossary's terms and CUDA's names.

It also lists each exercise and each worked example.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from directives import box
from edition import ROOT, Page
from glossary import Glossary
from tree import HEADINGS, Node, text

INDEX_PAGE = Page("book-index", ROOT / "book-index", "")
CUDA_NAME = re.compile(
    r"\b(?:(?:cuda|cublas|atomic)[A-Z]\w+|curand\w*|__[a-z]\w+|\w+_sync|\w+_fragment"
    r"|threadIdx|blockIdx|blockDim|gridDim|dim3|(?:float|double|uint)[24]|volatile)\b"
)
MOST_PLACES = 5
WEIGHT_OF_STRESS = 3  # a use in a heading or in bold type counts as this many


@dataclass
class Mention:
    """All the uses of one term in one section."""

    term: str
    is_code: bool
    page: str
    section: Node
    mark: str  # the id of the place to turn to
    is_main: bool  # the term is explained there
    count: int = 0


class Marker:
    """Goes through a page, and puts a mark before a term's first or main use in each section."""

    def __init__(self, glossary: Glossary, page: Page) -> None:
        self.glossary = glossary
        self.page = page
        self.section = Node("h1", attributes={"id": page.name, "number": page.number})
        self.mentions: dict[tuple[str, str], Mention] = {}
        self.marks = 0

    def note(self, term: str, is_code: bool, is_main: bool, weight: int = 1) -> list[Node]:
        key = term, self.section.attributes["id"]
        mention = self.mentions.setdefault(
            key, Mention(term, is_code, self.page.name, self.section, "", False)
        )
        mention.count += weight
        if mention.mark and (mention.is_main or not is_main):
            return []
        self.marks += 1
        mention.mark, mention.is_main = f"{self.page.name}:mark{self.marks}", is_main
        return [Node("mark", attributes={"id": mention.mark})]

    def stressed_terms(self, node: Node) -> list[Node]:
        """A heading or a bold phrase explains a term if it has at most one other word."""
        words, marks = len(node.text().split()), []
        for use, term in self.glossary.uses(node.text()):
            is_main = words <= len(use[0].split()) + 1
            marks += self.note(term, False, is_main, weight=WEIGHT_OF_STRESS)
        return marks

    def visit(self, node: Node) -> list[Node] | None:
        if node.tag in HEADINGS:
            self.section = node if "number" in node.attributes else self.section
            label, _, exercise = node.text().partition(": ")
            if label == "Exercise":
                return [node, *self.note(f"{exercise} (exercise)", True, True)]
            return [node, *self.stressed_terms(node)]
        if node.tag in ("pre", "details", "div"):
            return [node]
        if node.tag == "strong":
            return [*self.stressed_terms(node), node]
        if node.tag == "code":
            names = CUDA_NAME.findall(node.text())
            return [*(mark for name in names for mark in self.note(name, True, False)), node]
        if node.tag == "a" and node.attributes.get("page", "").startswith("example-"):
            return [*self.note(f"{node.text()} (example)", True, False), node]
        return self.marked_text(node.content) if node.tag == "text" else None

    def marked_text(self, prose: str) -> list[Node]:
        nodes, end = [], 0
        for use, term in self.glossary.uses(prose):
            if marks := self.note(term, False, False):
                nodes += [text(prose[end : use.start()]), *marks]
                end = use.start()
        return [*nodes, text(prose[end:])]


def mark_mentions(glossary: Glossary, page: Page, body: Node) -> list[Mention]:
    marker = Marker(glossary, page)
    body.rewrite(marker.visit)
    return list(marker.mentions.values())


def entry(mentions: list[Mention]) -> Node:
    """A common word is in most sections, so only those that say most about it are listed."""
    ranked = sorted(mentions, key=lambda mention: (not mention.is_main, -mention.count))
    chosen = [m for m in ranked[:MOST_PLACES] if m.is_main or m.is_code or m.count > 1] or ranked[
        :1
    ]
    term = ranked[0].term
    name, space, kind = term.partition(" ")
    label = [Node("code", [text(name)]), text(space + kind)] if ranked[0].is_code else [text(term)]
    links = []
    for mention in (mention for mention in mentions if mention in chosen):
        section = mention.section.attributes
        target = {"page": mention.page, "anchor": section["id"], "mark": mention.mark}
        target["class"] = "main" if mention.is_main else "link"
        links += [text(", "), Node("a", [text(section["number"])], target)]
    return box("entry", [Node("span", label), *links])


def sort_key(term: str) -> str:
    return term.lstrip("_").upper()


def index_of(mentions: list[Mention]) -> Node:
    by_term = defaultdict(list)
    for mention in mentions:
        by_term[mention.term].append(mention)
    entries = []
    for letter, terms in groupby(sorted(by_term, key=sort_key), lambda term: sort_key(term)[0]):
        entries += [box("letter", [text(letter)]), *(entry(by_term[term]) for term in terms)]
    legend = Node("p", [text("A number in bold type is where the term is explained.")])
    return Node("document", [legend, box("index", entries)])
