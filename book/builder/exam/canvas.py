"""A quiz for Canvas, as a QTI package, by text2qti. Each question is a group that picks one variant."""

from pathlib import Path
from string import ascii_lowercase

from edition import BookError
from text2qti.config import Config  # type: ignore[import-not-found]
from text2qti.err import Text2qtiError  # type: ignore[import-not-found]
from text2qti.qti import QTI  # type: ignore[import-not-found]
from text2qti.quiz import Quiz  # type: ignore[import-not-found]

from exam.bank import Item
from exam.model import Choice, Number, Question
from exam.prose import as_html


def response(question: Question) -> list[str]:
    answer = question.answer
    if isinstance(answer, Choice):
        wrong = zip(ascii_lowercase[1:], answer.wrong)
        return [f"*a) {as_html(answer.right)}", *(f"{c}) {as_html(text)}" for c, text in wrong)]
    return [f"= {answer} +- {answer.margin()}" if isinstance(answer, Number) else "____"]


def write_canvas(items: list[Item], file: Path) -> None:
    # The right choice is always written first, so Canvas must shuffle them.
    lines = ["Quiz title: CUDA exam", "Shuffle answers: true", "Show correct answers: false"]
    for item in items:
        lines += ["GROUP", "Pick: 1", f"Points per question: {item.template.points}"]
        for question in item.variants:
            lines += [
                f"Title: {' '.join(item.name().split())}",
                f"1. {as_html(question.markdown())}",
            ]
            lines += [f"... {as_html(question.explanation)}", *response(question)]
        lines.append("END_GROUP")
    try:
        QTI(Quiz("\n".join(lines), config=Config())).save(file)
    except Text2qtiError as error:
        raise BookError(f"the exam bank cannot be written for Canvas: {error}") from error
