"""Writes the pages as Typst, in calls of the functions of theme/book.typ.

All of the book's own text is passed as strings, so none of it can be taken for markup.
"""

import json

from edition import GLOSSARY
from manuscript import Text
from tree import HEADINGS, Node, language_of

WRAPPERS = {"em": "emph", "i": "emph", "strong": "strong", "b": "strong", "sub": "sub"}
WRAPPERS |= {"sup": "super", "blockquote": "prediction"}
BOXES = {"contract": "contract", "recorded": "recorded", "listing": "caption"}


def string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_line(text: str) -> str:
    return string(text.replace("\n", " "))


class PageWriter:
    """Paper cannot fold a hint or an answer, so those go to the end of the chapter."""

    def __init__(self, text: Text, level: int) -> None:
        self.text = text
        self.level = level
        self.section = text.title
        # The glossary's entries are too small and too many for the contents.
        self.below = level + (2 if text.page.source == GLOSSARY else 1)
        self.notes: list[str] = []
        self.answers = 0

    def write(self) -> str:
        text = self.text
        markup = self.heading(text.title, self.level, text.page.name) + self.inside(text.body)
        if self.notes:
            markup += self.heading("Hints, answers and figures", self.below, f"{text.page.name}:")
        return markup + "".join(self.notes)

    @staticmethod
    def heading(title: str, level: int, anchor: str) -> str:
        return f"\n\n#heading(level: {level}, {one_line(title)})#label({string(anchor)})\n\n"

    def inside(self, node: Node) -> str:
        markup = ""
        for child, following in zip(node.children, [*node.children[1:], Node("end")]):
            before_code = following.tag == "pre" or following.attributes.get("class") == "listing"
            is_lead_in = child.tag == "p" and before_code
            markup += f"#lead-in[{self.render(child)}]" if is_lead_in else self.render(child)
        return markup

    def each(self, nodes: list[Node]) -> str:
        return "".join(f"[{self.inside(node)}], " for node in nodes)

    def render(self, node: Node) -> str:
        tag, attributes = node.tag, node.attributes
        if tag == "text":
            return f"#{one_line(node.content)}"
        if tag in WRAPPERS:
            return f"#{WRAPPERS[tag]}[{self.inside(node)}]"
        if tag in HEADINGS:
            self.section = node.text()
            return self.heading(
                self.section, self.below + max(int(tag[1]) - 2, 0), attributes["id"]
            )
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
            return f"#picture({string(attributes['file'])}, {one_line(attributes.get('alt', ''))})"
        if tag == "div":
            return f"#{BOXES.get(attributes.get('class', ''), 'block')}[{self.inside(node)}]"
        if tag in ("br", "hr"):
            return "#linebreak()" if tag == "br" else "#line(length: 100%)"
        return {"a": self.link, "table": self.table, "details": self.note}.get(tag, self.inside)(
            node
        )

    def link(self, node: Node) -> str:
        target, label = node.attributes, self.inside(node)
        if "href" in target:
            return f"#outside-link({string(target['href'])})[{label}]"
        if "anchor" in target:
            function = "term" if target.get("class") == "term" else "cross-reference"
            return f"#{function}({string(target['anchor'])})[{label}]"
        return label  # a header or a file, which only the web pages have

    def table(self, node: Node) -> str:
        head, *rows = [row.children for row in node.walk() if row.tag == "tr"]
        sides = (cell.attributes.get("style", "left").removeprefix("text-align:") for cell in head)
        cells = self.each([cell for row in rows for cell in row])
        return f"#data(({''.join(f'{side}, ' for side in sides)}), ({self.each(head)}), {cells})"

    def note(self, node: Node) -> str:
        summary, *rest = node.children
        name = string(f"{self.text.page.name}:{len(self.notes)}")
        title, body = summary.text(), self.inside(Node("div", rest))
        if title == "Answer":  # away from its question, it needs the question's number
            self.answers += 1
            title += f" {self.answers}"
        title = one_line(title)
        self.notes.append(f"#note({name}, {one_line(self.section)}, {title})[{body}]\n")
        return f"#see-note({name}, {title})"


def typeset(texts: list[Text], edition: str) -> str:
    in_parts = {child.name for text in texts for child in text.page.children}
    pages = (PageWriter(text, 2 if text.page.name in in_parts else 1).write() for text in texts)
    return f'#import "book.typ": *\n#show: book.with({string(edition)})\n' + "".join(pages)
