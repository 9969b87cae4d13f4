"""An edition's pages, read and made whole: all that the web pages and the PDF have in common.

Each heading gets an `id`. Each link that leads somewhere in this edition says where, by one of:

    href          an address outside the book
    page, anchor  a page, and the id of a heading on it or the page's own name
    header        a header in the reference
    file          a figure or other file that goes with the book

Any other link becomes its text, and an image gets a `file`. A numbered section, a link to one, and a
figure also get a `number`.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from book_index import INDEX_PAGE, Mention, index_of, mark_mentions
from directives import expand
from edition import ROOT, BookError, Edition, Page, is_for_instructors
from glossary import Glossary, link_terms, slug
from tree import HEADINGS, Node, parse, text

ATTACHED = {".svg", ".png", ".csv", ".ipynb"}


@dataclass
class Text:
    page: Page
    title: str
    body: Node


def name_headings(page: Page, body: Node) -> None:
    seen: Counter[str] = Counter()
    for node in body.walk():
        if node.tag in HEADINGS:
            name = slug(node.text())
            node.attributes["id"] = f"{page.name}-{name}" + (f"-{seen[name]}" if seen[name] else "")
            seen[name] += 1


def number_parts(page: Page, body: Node) -> None:
    section = subsection = figure = 0
    for node in body.walk():
        if node.tag == "h2":
            section, subsection = section + 1, 0
            node.attributes["number"] = f"{page.number}.{section}"
        elif node.tag == "h3":
            subsection += 1
            node.attributes["number"] = f"{page.number}.{section}.{subsection}"
        elif node.tag == "img":
            figure += 1
            node.attributes["number"] = f"{page.number}.{figure}"


def index_text(mentions: list[Mention]) -> Text:
    return Text(INDEX_PAGE, "Index", index_of(mentions))


class Manuscript:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.attachments: set[Path] = set()
        self._pages = {page.source: page for page in edition.pages}
        self._glossary = Glossary()
        self.texts = [self._read(page) for page in edition.pages]
        headings = [node for t in self.texts for node in t.body.walk() if node.tag in HEADINGS]
        self._numbers = {h.attributes["id"]: h.attributes.get("number", "") for h in headings}
        self._mentions: list[Mention] = []
        for own in self.texts:
            self._resolve_links(own)
            if own.page.number.isdigit():  # the introduction and the lessons
                self._mentions += mark_mentions(self._glossary, own.page, own.body)
        self.texts.append(index_text(self._mentions))

    def chapter(self, name: str) -> list[Text]:
        """Its lesson, its teaching notes if the edition has them, and an index of the lesson."""
        texts = [own for own in self.texts if own.page.name in (name, f"teaching-{name}")]
        return [*texts, index_text([m for m in self._mentions if m.page == name])]

    def _read(self, page: Page) -> Text:
        body = parse(page.markdown, page.source)
        if not body.children or body.children[0].tag != "h1":
            raise BookError(f"{page.source} must start with a title, such as '# Tiles'")
        title = body.children.pop(0).text()
        expand(self.edition, page.source, body)
        if page in self.edition.lessons:
            link_terms(self._glossary, body, page.source)
        name_headings(page, body)
        if page.number:
            number_parts(page, body)
        return Text(page, f"{page.number} {title}" if page.has_number_in_title else title, body)

    def _resolve_links(self, own: Text) -> None:
        def resolve(node: Node) -> list[Node] | None:
            if node.tag == "img":
                node.attributes["file"] = self._attach(own.page, node.attributes.pop("src"))
            elif node.tag == "a":
                target = self._target(own.page, node.attributes.pop("href", ""))
                if "withheld" in target:
                    return [*node.children, text(" (in the instructor's edition)")]
                if not target:
                    node.rewrite(resolve)
                    return node.children
                node.attributes.update(target)
            return None

        own.body.rewrite(resolve)

    def _target(self, page: Page, address: str) -> dict[str, str]:
        url = urlsplit(address)
        if url.scheme:
            return {"href": address}
        path = (page.source.parent / unquote(url.path)).resolve() if url.path else page.source
        if path in self._pages:
            name = self._pages[path].name
            anchor = f"{name}-{unquote(url.fragment)}" if url.fragment else name
            if url.fragment and anchor not in self._numbers:
                raise BookError(f"{page.source} links to {address}, and there is no such heading")
            return {"page": name, "anchor": anchor, "number": self._numbers.get(anchor, "")}
        if is_for_instructors(path):  # an instructor may have deleted it
            return {} if self.edition.instructor else {"withheld": address}
        if path in self.edition.headers:
            return {"header": str(path.relative_to(ROOT))}
        if ROOT / "book" in path.parents and (path.suffix in ATTACHED or not path.exists()):
            return {"file": self._attach(page, url.path)}
        # The rest of the repository is not in the book, and a handout may lack whole chapters.
        return {}

    def _attach(self, page: Page, address: str) -> str:
        path = (page.source.parent / unquote(address)).resolve()
        if not path.is_file() or ROOT not in path.parents:
            raise BookError(f"{page.source} links to {address}, which is not in the workbook")
        self.attachments.add(path)
        return str(path.relative_to(ROOT))
