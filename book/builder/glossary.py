"""Links each lesson's first use of a word to its entry in book/glossary.md.

An entry is a heading, which is matched in any letter case and with a plural's s. A comment right
below it, <!-- also: coalesced, coalesce -->, gives other forms.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from edition import GLOSSARY, read
from tree import HEADINGS, Node, parse, text

# Not where a link would be in the way, or out of sight.
LEFT_ALONE = HEADINGS | {"a", "code", "pre", "details", "div", "table"}


def slug(heading: str) -> str:
    """The anchor that a code host gives a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def anchors_by_form() -> dict[str, str]:
    anchors = {}
    for node in parse(read(GLOSSARY), GLOSSARY).children:
        if node.tag == "h2":
            anchor = anchors[node.text().lower()] = slug(node.text())
        elif node.tag == "comment" and node.content.startswith("also:"):
            forms = node.content.removeprefix("also:").split(",")
            anchors.update({form.strip().lower(): anchor for form in forms})
    return anchors


def link_terms(document: Node, source: Path) -> None:
    anchors = anchors_by_form()
    # The longest first, so that a grid-stride loop is not taken for a grid.
    forms = (r"\s+".join(map(re.escape, f.split())) for f in sorted(anchors, key=len, reverse=True))
    term = re.compile(rf"(?<![\w-])({'|'.join(forms)})s?(?![\w-])", re.IGNORECASE)
    address = os.path.relpath(GLOSSARY, source.parent)
    linked = set()

    def with_links(node: Node) -> list[Node] | None:
        if node.tag != "text":
            return [node] if node.tag in LEFT_ALONE else None
        nodes, end = [], 0
        for use in term.finditer(node.content):
            anchor = anchors[" ".join(use[1].lower().split())]
            if anchor not in linked:
                linked.add(anchor)
                link = Node("a", [text(use[0])], {"href": f"{address}#{anchor}", "class": "term"})
                nodes += [text(node.content[end : use.start()]), link]
                end = use.end()
        return [*nodes, text(node.content[end:])]

    document.rewrite(with_links)
