"""A question's Markdown, as Typst and as HTML."""

from inspect import cleandoc

from dialect import element, for_html
from directives import with_powers
from edition import BookError
from markup import Markup
from tree import Node

from exam.bank import BANK


def nodes_of(markdown: str) -> Node:
    document = Node("div", with_powers(cleandoc(markdown), BANK))
    if any(node.tag == "img" for node in document.walk()):
        raise BookError(f"an exam question cannot have a picture, but this does:\n{markdown}")
    return document


def as_typst(markdown: str) -> str:
    return f"[{Markup().inside(nodes_of(markdown))}]"


def as_html(markdown: str) -> str:
    """One line, with nothing in it that an exporter could take for Markdown or for LaTeX."""

    def render(node: Node) -> str:
        if node.tag == "text":
            return for_html(node.content).replace("$", "&#36;").replace("\n", "&#10;")
        content = "".join(map(render, node.children))
        return "" if node.tag == "comment" else element(node.tag, node.attributes, content)

    return render(nodes_of(markdown))
