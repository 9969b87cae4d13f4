"""The slides that open and close every deck, from the parts that every lesson has."""

from __future__ import annotations

from math import ceil

from edition import Exercise
from tree import Node, text

from slides.lesson import Exhibit, Kind, Section, Slide
from slides.sentences import Sentence, point, sentences_of, words_of

MISTAKES, REVIEW = "Common mistakes", "Review"
CLOSING_TOPICS = {"Exercises", MISTAKES, REVIEW, "Read on"}
MOST_MISTAKES_ON_A_SLIDE = 3


def without_label(block: Node) -> list[Sentence]:
    """Leaves out the "Predict." or the "1." that it starts with."""
    sentences = sentences_of(block)
    return sentences[1:] if sentences and sentences[0][0].tag == "strong" else sentences


def question(block: Node) -> Exhibit:
    """A paragraph for each thing that it asks."""
    groups: list[list[Sentence]] = [[]]
    for sentence in without_label(block):
        groups[-1].append(sentence)
        if words_of(sentence).endswith("?"):
            groups.append([])
    paragraphs = [Node("p", point(group).children) for group in groups if group]
    return Exhibit(Kind.QUESTION, Node("blockquote", paragraphs))


def opening_slides(introduction: Section) -> list[Slide]:
    """Takes the prediction and the list of goals out of the introduction."""
    slides = []
    for part in list(introduction.parts):
        if isinstance(part, Exhibit) and part.kind == Kind.QUESTION:
            slides.append(Slide("Predict", exhibits=[question(part.node)]))
        elif isinstance(part, Node) and part.tag == "ul":
            slides.append(Slide("After this chapter, you will be able to", points=part.children))
        else:
            continue
        introduction.parts.remove(part)
    return slides


def mistake_slides(section: Section) -> list[Slide]:
    messages = []
    for before, part in zip(section.parts, section.parts[1:]):
        if isinstance(before, Node) and isinstance(part, Exhibit):
            name = [node for node in before.children if node.tag == "strong"][:1]
            messages.append(Exhibit(part.kind, part.node, label=name))
    count = ceil(len(messages) / MOST_MISTAKES_ON_A_SLIDE)
    ends = [len(messages) * (place + 1) // count for place in range(count)]
    title = "Common mistakes, and what the grader says"
    return [Slide(title, "", section.number, messages[a:b]) for a, b in zip([0, *ends], ends)]


def review_slides(section: Section) -> list[Slide]:
    """Each question is shown alone first, so that the class can try it."""
    slides: list[Slide] = []
    for before, part in zip(section.parts, section.parts[1:]):
        if isinstance(before, Node) and isinstance(part, Node) and part.tag == "details":
            number, asked = len(slides) // 2 + 1, [question(before)]
            answer = [point(sentences_of(part))]
            slides.append(Slide(f"Question {number}", REVIEW, section.number, asked))
            slides.append(Slide(f"Answer {number}", REVIEW, section.number, asked, answer))
    return slides


def exercise_slide(exercises: list[Exercise]) -> Slide:
    def row(*cells: Node) -> Node:
        return Node("tr", [Node("td", [cell]) for cell in cells])

    rows = [row(text("Exercise"), text("Subject"), text("Points"))]
    rows += [
        row(Node("code", [text(e.name)]), text(e.title), text(f"{e.points:g}")) for e in exercises
    ]
    commands = {
        f"./workbook grade {exercises[0].chapter}": " grades them all.",
        f"./workbook hint {exercises[0].name}": " shows one hint at a time.",
    }
    points = [Node("li", [Node("code", [text(c)]), text(what)]) for c, what in commands.items()]
    return Slide("Exercises", exhibits=[Exhibit(Kind.TABLE, Node("table", rows))], points=points)


def closing_slides(sections: list[Section], exercises: list[Exercise]) -> list[Slide]:
    slides = [slide for s in sections if s.topic == MISTAKES for slide in mistake_slides(s)]
    slides += [slide for s in sections if s.topic == REVIEW for slide in review_slides(s)]
    return [*slides, exercise_slide(exercises)] if exercises else slides
