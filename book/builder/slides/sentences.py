"""Picks the sentences of a paragraph that belong on a slide."""

import re

from tree import BLOCKS, Node, text

Sentence = list[Node]

# Such a sentence means little without the one before it.
REFERS_BACK = re.compile(
    r"(This|That|These|Those|It|Its|They|Such|So|But|And|Then|Both|Otherwise)\b"
)
ENOUGH_CHARACTERS = 90


def words_of(sentence: Sentence) -> str:
    return "".join(node.text() for node in sentence)


def inline_nodes(block: Node) -> list[Node]:
    nodes = []
    for child in block.children:
        if child.tag == "p":
            nodes += [*inline_nodes(child), text(" ")]
        elif child.tag not in BLOCKS | {"img", "mark"}:
            nodes.append(child)
    return nodes


def sentences_of(block: Node) -> list[Sentence]:
    sentences: list[Sentence] = [[]]
    for node in inline_nodes(block):
        pieces = map(text, re.findall(r"\s+|\S+", node.content)) if node.tag == "text" else [node]
        for piece in pieces:
            last = sentences[-1]
            if not piece.content.isspace():
                last.append(piece)
            elif last and last[-1].tag != "code" and last[-1].text().endswith((".", "?", "!")):
                sentences.append([])
            elif last:
                last.append(text(" "))
    return [sentence for sentence in sentences if words_of(sentence).strip()]


def point(sentences: list[Sentence]) -> Node:
    return Node("li", [node for sentence in sentences for node in [*sentence, text(" ")]])


def has_bold(nodes: list[Node]) -> bool:
    return any(node.tag == "strong" for node in nodes)


def is_lead_in(sentence: Sentence) -> bool:
    """It only introduces a listing or a table, which the slide shows anyway."""
    names_example = any(n.attributes.get("page", "").startswith("example-") for n in sentence)
    return not has_bold(sentence) and (names_example or words_of(sentence).strip().endswith(":"))


def main_point(block: Node, keeps_first: bool = False) -> list[Node]:
    """The sentences with bold type, or else the first few. There may be none."""
    sentences = [sentence for sentence in sentences_of(block) if not is_lead_in(sentence)]
    chosen = {i for i, sentence in enumerate(sentences) if has_bold(sentence)}
    if keeps_first and sentences:
        chosen.add(0)
    chosen |= {i - 1 for i in chosen if i > 0 and REFERS_BACK.match(words_of(sentences[i]))}
    # A short sentence or a question is followed by what explains it.
    for i in range(max(chosen, default=-1) + 1, len(sentences)):
        so_far = "".join(words_of(sentences[j]) for j in sorted(chosen))
        if len(so_far) >= ENOUGH_CHARACTERS and not so_far.endswith("?"):
            break
        chosen.add(i)
    return [point([sentences[i] for i in sorted(chosen)])] if chosen else []
