"""Writes the pages as Typst, for theme/book.typ.

Paper cannot fold anything away. So answers and measurements go to the end of their chapter. Hints go
to the end of the book, with all the first hints together, so that a reader who looks one up does not
see the next.
"""

from collections import defaultdict

from edition import GLOSSARY
from manuscript import Text
from markup import Markup, one_line, string
from tree import HEADINGS, Node, numbered_title

BOXES = {"contract": "contract", "recorded": "recorded", "listing": "caption", "hints": "pointers"}
BOXES |= {"index": "index", "letter": "letter"}


def heading(title: str, level: int, anchor: str) -> str:
    return f"\n\n#heading(level: {level}, {one_line(title)})#label({string(anchor)})\n\n"


class PageWriter(Markup):
    def __init__(self, text: Text, level: int, printed: set[str]) -> None:
        self.text = text
        self.level = level
        self.printed = printed  # the names of the pages in this file
        self.section = text.title
        # The glossary's entries are too small and too many for the contents.
        self.below = level + (2 if text.page.source == GLOSSARY else 1)
        self.notes: list[str] = []
        self.hints: list[tuple[str, str]] = []  # each with its title, such as "Hint 2"
        self.answers = 0

    def write(self) -> str:
        text = self.text
        markup = heading(text.title, self.level, text.page.name) + self.inside(text.body)
        if self.notes:
            markup += heading("Measurements and answers", self.below, f"{text.page.name}:")
        return markup + "".join(self.notes)

    def inside(self, node: Node) -> str:
        markup = ""
        for child, following in zip(node.children, [*node.children[1:], Node("end")]):
            before_code = following.tag == "pre" or following.attributes.get("class") == "listing"
            is_lead_in = child.tag in ("p", "pre") and before_code
            markup += f"#lead-in[{self.render(child)}]" if is_lead_in else self.render(child)
        return markup

    def render(self, node: Node) -> str:
        tag, kind = node.tag, node.attributes.get("class", "")
        if tag in HEADINGS:
            self.section = numbered_title(node)
            level = self.below + max(int(tag[1]) - 2, 0)
            return heading(self.section, level, node.attributes["id"])
        if tag == "mark":
            return f"#mark({string(node.attributes['id'])})"
        if tag == "div" and kind == "entry":
            return self.index_entry(node)
        if tag == "div":
            return f"#{BOXES.get(kind, 'block')}[{self.inside(node)}]"
        if tag == "details":
            return self.note(node)
        return self.link(node) if tag == "a" else super().render(node)

    def link(self, node: Node) -> str:
        target, label = node.attributes, self.inside(node)
        section = target.get("number", "")
        if "href" in target:
            return f"#outside-link({string(target['href'])})[{label}]"
        if target.get("page") not in self.printed:  # or it is a header or a file
            return f"#outside-reference({string(section)})[{label}]" if section else label
        if target.get("class") == "term":
            return f"#term({string(target['anchor'])})[{label}]"
        return f"#cross-reference({string(target['anchor'])}, {string(section)})[{label}]"

    def index_entry(self, node: Node) -> str:
        links = [child.attributes for child in node.children if child.tag == "a"]
        places = (f"({string(a['mark'])}, {str(a['class'] == 'main').lower()})" for a in links)
        return f"#entry([{self.inside(node.children[0])}], {', '.join(places)})"

    def note(self, node: Node) -> str:
        summary, *rest = node.children
        name = string(f"{self.text.page.name}:{len(self.notes) + len(self.hints)}")
        title, body = summary.text(), self.inside(Node("div", rest))
        if title == "Answer":  # away from its question, it needs the question's number
            self.answers += 1
            title += f" {self.answers}"
        note = f"#note({name}, {one_line(self.section)}, {one_line(title)})[{body}]\n"
        pointer = f"#see-note({name}, {one_line(title)})"
        if node.attributes.get("class") == "hint":
            self.hints.append((title, note))
            return pointer
        self.notes.append(note)
        return f"#pointers[{pointer}]"


def typeset(texts: list[Text], edition: str, is_whole: bool) -> str:
    """The last of the texts is the index."""
    printed = {text.page.name for text in texts}
    in_parts = {child.name for text in texts for child in text.page.children}
    writers = [PageWriter(text, 2 if text.page.name in in_parts else 1, printed) for text in texts]
    *pages, index = [writer.write() for writer in writers]
    hints: dict[str, str] = defaultdict(str)
    for title, note in (hint for writer in writers for hint in writer.hints):
        hints[title] += note
    pages += [heading(f"{title} of each exercise", 1, title) + hints[title] for title in hints]
    start = f'#import "book.typ": *\n#show: book.with({string(edition)}, {str(is_whole).lower()})\n'
    return "".join([start, *pages, index])
