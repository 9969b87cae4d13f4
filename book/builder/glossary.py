"""Links each lesson's first use of a word to its entry in book/glossary.md.

An entry is a heading, which is matched in any letter case and with a plural's s. A comment right
below it, <!-- also: coalesced, coalesce -->, gives other forms.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from edition import GLOSSARY, read
from tree import HEADINGS, Node, parse, text

# Not where a link would be in the way, or out of sight.
LEFT_ALONE = HEADINGS | {"a", "code", "pre", "details", "div", "table"}


def slug(heading: str) -> str:
    """The anchor that a code host gives a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Glossary:
    def __init__(self) -> None:
        self._entries: dict[str, str] = {}  # by form
        for node in parse(read(GLOSSARY), GLOSSARY).children:
            if node.tag == "h2":
                entry = self._entries[node.text().lower()] = node.text()
            elif node.tag == "comment" and node.content.startswith("also:"):
                others = node.content.removeprefix("also:").split(",")
                self._entries.update({form.strip().lower(): entry for form in others})
        # The longest first, so that a grid-stride loop is not taken for a grid.
        forms = sorted(self._entries, key=len, reverse=True)
        choices = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
        self._term = re.compile(rf"(?<![\w-])({choices})s?(?![\w-])", re.IGNORECASE)

    def uses(self, prose: str) -> Iterator[tuple[re.Match[str], str]]:
        """Each use of a term, with the heading of its entry."""
        for use in self._term.finditer(prose):
            yield use, self._entries[" ".join(use[1].lower().split())]


def link_terms(glossary: Glossary, document: Node, source: Path) -> None:
    address = os.path.relpath(GLOSSARY, source.parent)
    linked = set()

    def with_links(node: Node) -> list[Node] | None:
        if node.tag != "text":
            return [node] if node.tag in LEFT_ALONE else None
        nodes, end = [], 0
        for use, entry in glossary.uses(node.content):
            anchor = slug(entry)
            if anchor not in linked:
                linked.add(anchor)
                link = Node("a", [text(use[0])], {"href": f"{address}#{anchor}", "class": "term"})
                nodes += [text(node.content[end : use.start()]), link]
                end = use.end()
        return [*nodes, text(node.content[end:])]

    document.rewrite(with_links)
