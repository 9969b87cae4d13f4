"""Reads the files of questions, and draws the variants of each."""

from __future__ import annotations

import runpy
import traceback
from dataclasses import dataclass
from pathlib import Path
from random import Random

from edition import TEACHING, BookError, chapter_number

from exam.model import Choice, Question, Template

BANK = TEACHING / "exam"
DRAWS_FOR_A_VARIANT = 25


@dataclass
class Item:
    """A question of the bank. It has fewer variants than were asked for if no more exist."""

    chapter: str
    number: str  # such as 2.3
    template: Template
    variants: list[Question]

    def name(self) -> str:
        return f"{self.number} {self.template.title}"


def draw_variants(template: Template, seed: str, count: int) -> list[Question]:
    draw = Random(seed)
    variants: dict[str, Question] = {}
    for _ in range(count * DRAWS_FOR_A_VARIANT):
        variant = template.make(draw)
        if isinstance(variant.answer, Choice):
            options = [variant.answer.right, *variant.answer.wrong]
            if len(set(options)) < max(len(options), 2):
                raise ValueError(f"'{template.title}' needs two or more choices that all differ")
        variants.setdefault(variant.markdown(), variant)
        if len(variants) == count:
            break
    return list(variants.values())


def read_file(file: Path, seed: int, count: int) -> list[Item]:
    """A question's variants depend only on the seed and its function's name."""
    chapter, items = file.stem, []
    try:
        templates = [t for t in runpy.run_path(str(file)).values() if isinstance(t, Template)]
        for place, template in enumerate(templates, 1):
            variants = draw_variants(template, f"{seed} {chapter} {template.make.__name__}", count)
            items.append(Item(chapter, f"{chapter_number(chapter)}.{place}", template, variants))
    except Exception as error:  # the file is an instructor's own code
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        raise BookError(f"{file}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    return items


def read_bank(chapters: list[str], numbers: list[str], seed: int, count: int) -> list[Item]:
    """The questions with those numbers, in that order. With none, all those of the chapters."""
    files = filter(Path.exists, (BANK / f"{chapter}.py" for chapter in chapters))
    items = {item.number: item for file in files for item in read_file(file, seed, count)}
    if not items:
        raise BookError(f"{BANK} has no questions for {' '.join(chapters)}")
    for number in numbers:
        if number not in items:
            raise BookError(f"there is no question {number}. These exist: {' '.join(items)}")
    return [items[number] for number in dict.fromkeys(numbers or items)]
