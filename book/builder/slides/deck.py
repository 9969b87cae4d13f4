"""Writes a chapter's slides as Typst, for theme/slides.typ."""

from dataclasses import replace

from edition import TEACHING, Edition
from manuscript import Text
from markup import Markup, one_line
from tree import Node, language_of, listing

from slides.automatic import section_slides
from slides.frame import CLOSING_TOPICS, closing_slides, opening_slides, question
from slides.lesson import Exhibit, Kind, Slide, exhibits_of, sections_of
from slides.outline import outline_slides

MOST_LINES = 23  # of code on a slide
MOST_LINES_ABOVE_POINTS = 17


def cut(code: str) -> list[str]:
    """Into pieces that fit on a slide, at empty lines where there are any."""
    lines = code.strip("\n").split("\n")
    if len(lines) <= MOST_LINES:
        return ["\n".join(lines)]
    end = max((i for i in range(MOST_LINES + 1) if not lines[i]), default=MOST_LINES)
    return ["\n".join(lines[:end]), *cut("\n".join(lines[end:]))]


def with_short_listings(slide: Slide) -> list[Slide]:
    if [exhibit.node.tag for exhibit in slide.exhibits] != ["pre"]:
        return [slide]
    whole = slide.exhibits[0]
    pieces = cut(whole.node.text())
    return [
        replace(
            slide,
            title=f"{slide.title} (continued)" if place else slide.title,
            exhibits=[replace(whole, node=listing(piece, language_of(whole.node)))],
            points=slide.points if piece is max(pieces, key=len) else [],
        )
        for place, piece in enumerate(pieces)
    ]


def layout_of(slide: Slide) -> str:
    """The function of the theme that arranges it."""
    kinds = [exhibit.kind for exhibit in slide.exhibits]
    if kinds and set(kinds) <= {Kind.FIGURE, Kind.PLOT}:
        return "beside-plot" if kinds != [Kind.FIGURE] else "beside-figure"
    is_long_code = kinds == [Kind.CODE] and slide.exhibits[0].line_count() > MOST_LINES_ABOVE_POINTS
    return "beside-code" if is_long_code and slide.points else "stacked"


def typeset_exhibit(exhibit: Exhibit) -> str:
    markup, node = Markup(), exhibit.node
    if node.tag == "img":
        return markup.render(node).removeprefix("#")  # the layout draws it, so it stays a value
    if exhibit.kind == Kind.QUESTION and node.text().startswith("Predict."):
        node = question(node).node
    label = f"#label-above[{markup.inside(Node('p', exhibit.label))}]" if exhibit.label else ""
    return f"[{label}{markup.render(node)}]"


def typeset_slide(slide: Slide) -> str:
    words = ", ".join(map(one_line, [slide.title, slide.topic, slide.section]))
    exhibits = "".join(f"{typeset_exhibit(exhibit)}, " for exhibit in slide.exhibits)
    return f"#slide({words}, {layout_of(slide)}(({exhibits}), ({Markup().each(slide.points)})))\n"


def typeset_deck(edition: Edition, lesson: Text, front_page: Text) -> str:
    chapter = lesson.page.name
    sections = sections_of(lesson.body)
    introduction = sections[0].parts
    # A lesson starts with a question, which goes under the title.
    subtitle = introduction.pop(0) if introduction and isinstance(introduction[0], Node) else None
    slides = opening_slides(sections[0])

    body = [section for section in sections if section.topic not in CLOSING_TOPICS]
    outline = TEACHING / "slides" / f"{chapter}.md"
    if outline.exists():
        figures = [e for e in exhibits_of(sections_of(front_page.body)) if e.kind == Kind.FIGURE]
        slides += outline_slides(outline, exhibits_of(body) + figures)
    else:
        slides += [slide for section in body for slide in section_slides(section)]
    slides += closing_slides(sections, [e for e in edition.exercises if e.chapter == chapter])

    below_title = Markup().inside(subtitle) if isinstance(subtitle, Node) else ""
    start = (
        f'#import "slides.typ": *\n#show: deck.with({one_line(lesson.title)}, [{below_title}])\n'
    )
    return start + "".join(typeset_slide(s) for slide in slides for s in with_short_listings(slide))
