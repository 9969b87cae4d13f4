"""The slides of a lesson that has an outline, book/teaching/slides/chNN.md.

# Topic               is written above the titles of the slides that follow
## Title              starts a slide
<!-- show: TEXT -->   the lesson's figure with TEXT in its file's name, or its listing, table,
                      formula or question with TEXT in it
- A point.
"""

from pathlib import Path

from directives import with_powers
from edition import BookError, read

from slides.lesson import Exhibit, Slide


def find(exhibits: list[Exhibit], wanted: str, outline: Path) -> Exhibit:
    found = [exhibit for exhibit in exhibits if wanted in exhibit.key()]
    if len(found) != 1:
        raise BookError(
            f"{outline} shows '{wanted}', which must be in exactly one of the lesson's figures, "
            f"listings and tables, but is in {len(found)}"
        )
    return found[0]


def outline_slides(outline: Path, exhibits: list[Exhibit]) -> list[Slide]:
    slides: list[Slide] = []
    topic = ""
    for block in with_powers(read(outline), outline):
        directive, _, wanted = block.content.partition(":")
        if block.tag == "h1":
            topic = block.text()
        elif block.tag == "h2":
            slides.append(Slide(block.text(), topic))
        elif slides and block.tag == "comment" and directive == "show":
            exhibit = find(exhibits, " ".join(wanted.split()), outline)
            slides[-1].exhibits.append(exhibit)
            slides[-1].section = exhibit.section
        elif slides and block.tag == "ul" and all(node.tag != "img" for node in block.walk()):
            slides[-1].points += block.children
        else:
            raise BookError(
                f"{outline} has '{(block.text() or block.content or block.tag)[:50]}'. A slide is "
                "a '## Title', followed by '<!-- show: TEXT -->' and by points that start with '-'"
            )
    return slides
