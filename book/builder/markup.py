"""Writes nodes as Typst, in calls of functions that each file of theme/ defines in its own way.

All of the book's own text is passed as strings, so none of it can be taken for markup.
"""

import json

from tree import Node, caption_of, language_of

WRAPPERS = {"em": "emph", "i": "emph", "strong": "strong", "b": "strong", "sub": "sub"}
WRAPPERS |= {"sup": "super", "blockquote": "prediction"}


def string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_line(text: str) -> str:
    return string(text.replace("\n", " "))


class Markup:
    """Any element that it does not know, such as a link, becomes its content."""

    def inside(self, node: Node) -> str:
        return "".join(map(self.render, node.children))

    def each(self, nodes: list[Node]) -> str:
        return "".join(f"[{self.inside(node)}], " for node in nodes)

    def render(self, node: Node) -> str:
        tag, attributes = node.tag, node.attributes
        if tag == "text":
            return f"#{one_line(node.content)}"
        if tag in WRAPPERS:
            return f"#{WRAPPERS[tag]}[{self.inside(node)}]"
        if tag == "p" and attributes.get("align") == "center":
            return f"#formula[{self.inside(node)}]"
        if tag == "p":
            return f"\n\n{self.inside(node)}\n\n"
        if tag == "code":
            return f"#raw({one_line(node.text())})"
        if tag == "pre":
            return f"#listing({string(node.text().rstrip())}, {string(language_of(node))})"
        if tag == "ul":
            return f"#list({self.each(node.children)})"
        if tag == "ol":
            return f"#enum(start: {int(attributes.get('start', 1))}, {self.each(node.children)})"
        if tag == "img":
            words = attributes["file"], attributes.get("alt", ""), caption_of(node)
            return f"#picture({', '.join(map(one_line, words))})"
        if tag in ("br", "hr"):
            return "#linebreak()" if tag == "br" else "#line(length: 100%)"
        return self.table(node) if tag == "table" else self.inside(node)

    def table(self, node: Node) -> str:
        head, *rows = [row.children for row in node.walk() if row.tag == "tr"]
        sides = (cell.attributes.get("style", "left").removeprefix("text-align:") for cell in head)
        cells = self.each([cell for row in rows for cell in row])
        return f"#data(({''.join(f'{side}, ' for side in sides)}), ({self.each(head)}), {cells})"
