"""One version of the exam as Typst, for theme/exam.typ: the paper, or the paper with its answers."""

from random import Random
from string import ascii_lowercase, ascii_uppercase

from markup import one_line

from exam.bank import Item
from exam.model import Choice, Number, Question
from exam.prose import as_typst


def response(question: Question, seed: str) -> tuple[str, str]:
    """What the student fills in, and the right answer."""
    answer = question.answer
    if isinstance(answer, Choice):
        options = [answer.right, *answer.wrong]
        Random(seed).shuffle(options)
        letter = ascii_lowercase[options.index(answer.right)]
        return f"choices({', '.join(map(as_typst, options))})", f"({letter})"
    if isinstance(answer, Number):
        return "blank", f"{answer} ± {answer.margin():.3g}" if answer.error else str(answer)
    return "space", "Marked by hand"


def typeset_paper(items: list[Item], version: int, seed: int, has_answers: bool) -> str:
    letter, total = ascii_uppercase[version], sum(item.template.points for item in items)
    function = f"key.with({seed}, " if has_answers else "exam.with("
    markup = f'#import "exam.typ": *\n#show: {function}"{letter}", {total})\n'
    for place, item in enumerate(items, 1):
        question = item.variants[version % len(item.variants)]
        to_fill, right = response(question, f"{seed} {item.number} {letter}")
        common = f"{place}, {item.template.points}, {as_typst(question.markdown())}"
        if not has_answers:
            markup += f"#question({common}, {to_fill})\n"
            continue
        shown = to_fill if isinstance(question.answer, Choice) else "none"
        note = "Checked on the simulator" if question.programs() else ""
        words = ", ".join(map(one_line, [item.name(), right, note]))
        markup += f"#answered({common}, {shown}, {words}, {as_typst(question.explanation)})\n"
    return markup
