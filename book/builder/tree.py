"""Markdown as a tree of HTML's elements, which both the web pages and the PDF are made from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from edition import BookError
from markdown_it import MarkdownIt

HEADINGS = {f"h{level}" for level in range(1, 7)}
BLOCKS = HEADINGS | {"p", "pre", "blockquote", "ul", "ol", "li", "hr", "div", "details", "summary"}
BLOCKS |= {"table", "thead", "tbody", "tr", "th", "td", "comment"}
INLINES = {"a", "img", "code", "em", "i", "strong", "b", "sub", "sup", "br"}
EMPTY = {"img", "br", "hr"}


@dataclass
class Node:
    tag: str  # an element's, "text", "comment", or "mark" for a place that the index points to
    children: list[Node] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    content: str = ""  # of a text or a comment

    def text(self) -> str:
        return "".join(node.content for node in self.walk() if node.tag == "text")

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def rewrite(self, change: Callable[[Node], list[Node] | None]) -> None:
        """Puts what `change` returns in each node's place. After None, it goes on inside."""
        children = []
        for child in self.children:
            replacement = change(child)
            if replacement is None:
                child.rewrite(change)
            children += [child] if replacement is None else replacement
        self.children = children


def text(content: str) -> Node:
    return Node("text", content=content)


def listing(code: str, language: str) -> Node:
    return Node("pre", [Node("code", [text(code)], {"class": f"language-{language}"})])


def language_of(pre: Node) -> str:
    name = pre.children[0].attributes.get("class", "").removeprefix("language-")
    return "cpp" if name in ("cuda", "c++") else name


def numbered_title(heading: Node) -> str:
    return f"{heading.attributes.get('number', '')} {heading.text()}".strip()


def caption_of(image: Node) -> str:
    number, description = image.attributes.get("number"), image.attributes.get("alt", "")
    return f"Figure {number}. {description}" if number else description


def without_layout(nodes: list[Node]) -> list[Node]:
    """Leaves out the white space between blocks."""
    is_block = [False, *(node.tag in BLOCKS for node in nodes), False]
    return [
        node
        for i, node in enumerate(nodes)
        if not (node.tag == "text" and node.content.isspace() and (is_block[i] or is_block[i + 2]))
    ]


class TreeBuilder(HTMLParser):
    """Markdown may hold HTML, so the tree is read from the HTML that all of it becomes."""

    def __init__(self, source: Path) -> None:
        super().__init__()
        self.source = source
        self.open = [Node("document")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in BLOCKS | INLINES:  # such as <NAME>, in a sentence about a command
            self.handle_data(self.get_starttag_text() or "")
            return
        node = Node(tag, attributes={name: value or "" for name, value in attrs})
        self.open[-1].children.append(node)
        if tag not in EMPTY:
            self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        if tag not in BLOCKS | INLINES:
            self.handle_data(f"</{tag}>")
        elif tag not in EMPTY:
            self.close_element(tag)

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(text(data))

    def handle_comment(self, data: str) -> None:
        self.open[-1].children.append(Node("comment", content=data.strip()))

    def close_element(self, tag: str) -> Node:
        node = self.open.pop()
        if node.tag != tag:
            raise BookError(f"in {self.source}, <{node.tag}> and </{tag}> do not match")
        node.children = without_layout(node.children)
        return node


def parse(markdown: str, source: Path) -> Node:
    builder = TreeBuilder(source)
    builder.feed(MarkdownIt("commonmark").enable("table").render(markdown))
    builder.close()
    return builder.close_element("document")
