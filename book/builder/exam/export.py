"""Writes the exam bank in every format, once its answers have been checked."""

import tempfile
from argparse import Namespace
from pathlib import Path
from string import ascii_uppercase

from edition import Edition
from pdf import Typst

from exam.bank import read_bank
from exam.canvas import write_canvas
from exam.moodle import write_moodle
from exam.paper import typeset_paper
from exam.simulation import check_answers


def write_exam(edition: Edition, options: Namespace, typst: Typst, folder: Path) -> str:
    """Returns a description of what it wrote."""
    seed, count = options.seed, options.variants
    items = read_bank(edition.chapters(options.chapter), options.question, seed, count)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        check_answers(items, edition.catalog, Path(scratch))
        write_moodle(items, Path(scratch), folder / "moodle.xml")
    write_canvas(items, folder / "canvas.zip")
    for version, letter in enumerate(ascii_uppercase[:count]):
        for name, has_answers in (("questions", False), ("answers", True)):
            source = typeset_paper(items, version, seed, has_answers)
            typst.compile(source, folder / f"{name}-{letter}.pdf")
    checked = sum(any(question.programs() for question in item.variants) for item in items)
    return f"Exam bank (seed: {seed}, questions: {len(items)}, checked on the simulator: {checked})"
