"""A lesson, cut into sections, with the things in them that a slide can show."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from tree import HEADINGS, Node, language_of


class Kind(Enum):
    FIGURE = "figure"
    PLOT = "plot"
    CODE = "code"
    OUTPUT = "output"
    TABLE = "table"
    FORMULA = "formula"
    QUESTION = "question"


@dataclass
class Exhibit:
    kind: Kind
    node: Node
    section: str = ""  # its number
    label: list[Node] = field(default_factory=list)  # such as a listing's file

    def key(self) -> str:
        """What `<!-- show: -->` is compared with."""
        if self.node.tag == "img":
            return Path(self.node.attributes["file"]).name
        cells = [node.text() for node in self.node.walk() if node.tag in ("th", "td")]
        return " ".join((" | ".join(cells) or self.node.text()).split())

    def line_count(self) -> int:
        rows = sum(node.tag == "tr" for node in self.node.walk())
        return rows or len(self.node.text().splitlines())


@dataclass
class Section:
    number: str
    title: str
    topic: str  # the title of the main section that it is in
    parts: list[Node | Exhibit] = field(default_factory=list)


@dataclass
class Slide:
    title: str
    topic: str = ""
    section: str = ""
    exhibits: list[Exhibit] = field(default_factory=list)
    points: list[Node] = field(default_factory=list)  # list items


def kind_of(block: Node) -> Kind | None:
    if block.tag == "img":
        return Kind.PLOT if block.attributes["file"].startswith("book/results/") else Kind.FIGURE
    if block.tag == "pre":
        return {"text": Kind.OUTPUT, "sh": None}.get(language_of(block), Kind.CODE)
    if block.tag == "p" and block.attributes.get("align") == "center":
        return Kind.FORMULA
    return {"table": Kind.TABLE, "blockquote": Kind.QUESTION}.get(block.tag)


def add_block(section: Section, block: Node, before: Node) -> None:
    if kind := kind_of(block):
        is_labelled = kind == Kind.CODE and before.attributes.get("class") == "listing"
        label = before.children if is_labelled else []
        section.parts.append(Exhibit(kind, block, section.number, label))
    elif block.tag not in ("div", "mark"):
        if block.text().strip():
            section.parts.append(block)
        for image in (node for node in block.walk() if node.tag == "img"):
            add_block(section, image, block)


def sections_of(body: Node) -> list[Section]:
    """The first is what comes before any heading."""
    sections = [Section("", "Introduction", "")]
    for before, block in zip([Node("start"), *body.children], body.children):
        if block.tag in HEADINGS:
            topic = block.text() if block.tag == "h2" else sections[-1].topic
            sections.append(Section(block.attributes.get("number", ""), block.text(), topic))
        else:
            add_block(sections[-1], block, before)
    return sections


def exhibits_of(sections: list[Section]) -> list[Exhibit]:
    return [part for section in sections for part in section.parts if isinstance(part, Exhibit)]
