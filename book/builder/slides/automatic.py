"""The slides of a lesson that has no outline: all that it shows, with its main sentences."""

from math import ceil

from tree import Node, text

from slides.lesson import Exhibit, Kind, Section, Slide
from slides.sentences import has_bold, main_point

# Room is counted in lines of a slide's ordinary type.
LINES = 12
CHARACTERS_IN_LINE = 85
ROOM_BESIDE = {Kind.FIGURE: 7.0, Kind.PLOT: 4.5}
LINES_FOR_ONE = {
    Kind.CODE: 0.6,
    Kind.OUTPUT: 0.9,
    Kind.TABLE: 1.4,
    Kind.FORMULA: 3,
    Kind.QUESTION: 3,
}
LEAST_ROOM = 3.5  # a long listing has its points beside it


def room(exhibits: list[Exhibit]) -> float:
    if not exhibits:
        return LINES
    kind = exhibits[0].kind
    if kind in ROOM_BESIDE:
        return ROOM_BESIDE[kind]
    return max(LINES - LINES_FOR_ONE[kind] * exhibits[0].line_count(), LEAST_ROOM)


def height(points: list[Node]) -> float:
    return sum(ceil(len(point.text()) / CHARACTERS_IN_LINE) + 0.5 for point in points)


def points_of(block: Node) -> list[Node]:
    if block.tag == "pre":  # commands
        return [Node("li", [Node("code", [text(line)])]) for line in block.text().splitlines()]
    if block.tag in ("ul", "ol"):
        return [point for item in block.children for point in main_point(item, keeps_first=True)]
    return main_point(block) if block.tag == "p" else []


def section_slides(section: Section) -> list[Slide]:
    slides: list[Slide] = []

    def start_slide() -> None:
        topic = section.topic if section.topic != section.title else ""
        slides.append(Slide(section.title, topic, section.number))

    start_slide()
    for part in section.parts:
        if isinstance(part, Exhibit):
            if slides[-1].exhibits or height(slides[-1].points) > room([part]):
                start_slide()
            slides[-1].exhibits.append(part)
            continue
        points, last = points_of(part), slides[-1]
        introduces_next = part.text().rstrip().endswith(":") and last.exhibits and last.points
        if introduces_next or height(last.points + points) > room(last.exhibits):
            start_slide()
        for point in points:  # a long list may need several slides
            if height([*slides[-1].points, point]) > LINES:
                start_slide()
            slides[-1].points.append(point)

    def is_worth_showing(slide: Slide) -> bool:
        is_key = any(has_bold(point.children) for point in slide.points)
        return bool(slide.exhibits) or is_key or len(slide.points) > (1 if len(slides) > 1 else 0)

    return list(filter(is_worth_showing, slides))
