"""A question bank for Moodle, as Moodle XML, by moodle-tools. Each question is a category of variants."""

import json
import subprocess
import sys
from html import escape
from pathlib import Path

from edition import BookError, chapter_number

from exam.bank import Item
from exam.model import Choice, Number, Question
from exam.prose import as_html


def response(question: Question) -> dict[str, object]:
    answer = question.answer
    if isinstance(answer, Choice):  # the first is right, and Moodle shuffles them
        options = [answer.right, *answer.wrong]
        return {"type": "multiple_choice", "answers": list(map(as_html, options))}
    if isinstance(answer, Number):
        right = {"answer": str(answer), "tolerance": str(answer.margin())}
        return {"type": "numerical", "answers": [right]}
    return {
        "type": "essay",
        "response_format": "plain",
        "text_response": {"required": True},
        "grader_info": as_html(question.explanation),
    }


def documents(item: Item) -> list[dict[str, object]]:
    # The library does not escape names. In a category's path, Moodle reads // as a slash.
    name = escape(item.name())
    category = f"CUDA Workbook/Chapter {chapter_number(item.chapter)}/{name.replace('/', '//')}"
    return [
        {
            "title": f"{name}, variant {number}",
            "category": category,
            "grade": item.template.points,
            "markdown": False,
            "question": as_html(question.markdown()),
            "general_feedback": as_html(question.explanation),
            **response(question),
        }
        for number, question in enumerate(item.variants, 1)
    ]


def write_moodle(items: list[Item], scratch: Path, file: Path) -> None:
    source = scratch / "moodle.yml"  # JSON is YAML too
    texts = (json.dumps(own, ensure_ascii=False) for item in items for own in documents(item))
    source.write_text("\n---\n".join(texts), encoding="utf-8")
    command = [str(Path(sys.executable).with_name("make-questions")), "--log-level=ERROR"]
    command += ["--skip-validation", "--input", str(source), "--output", str(file)]
    if subprocess.run(command, check=False).returncode != 0:
        raise BookError("the exam bank cannot be written for Moodle")
