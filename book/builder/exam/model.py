"""What a file of questions, book/teaching/exam/chNN.py, is written with."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import cleandoc
from random import Random
from typing import TypeVar

Key = TypeVar("Key")


@dataclass
class Number:
    value: float
    error: float = 0  # the share of the value by which an answer may be off

    def margin(self) -> float:
        """Canvas's converter refuses a range that ends at 0, so even an exact answer has a margin."""
        return max(round(abs(self.value) * self.error, 4), 0.001)

    def __str__(self) -> str:
        return f"{float(f'{self.value:.4g}') if self.error else self.value:.15g}"


def about(value: float) -> Number:
    return Number(value, error=0.01)


@dataclass
class Choice:
    right: str
    wrong: Sequence[str]


def one_of(options: Mapping[Key, str], right: Key) -> Choice:
    return Choice(options[right], [option for key, option in options.items() if key != right])


@dataclass
class Written:
    """A person marks it. The question's explanation is the marking guide."""


@dataclass
class Value:
    """Once the device has finished, this C++ expression has the expected value."""

    expression: str
    expected: float | None = None  # by default, the question's answer


@dataclass
class Metric:
    """./workbook profile gives this figure for the program's one launch, on an H100."""

    name: str
    expected: float | None = None  # by default, the question's answer


@dataclass
class Hazard:
    """The simulator reports a hazard whose name starts with this."""

    topic: str


@dataclass
class Program:
    """Unless its check is a Hazard, it must have none. It may use what harness.cuh has."""

    device: str  # kernels and other definitions
    host: str  # statements
    setup: str = ""  # statements that come first, and that the question does not show
    check: Value | Metric | Hazard | None = None


def tidy(code: str) -> str:
    """Takes out the common indentation, and any line that an empty substitution has left."""
    return cleandoc(re.sub(r"(?m)^ +\n", "", code)).rstrip()


@dataclass
class Question:
    text: str  # Markdown, like the choices and the explanation
    answer: Number | Choice | Written
    explanation: str
    shown: Program | str = ""  # the code that goes with the text; a string is not run
    hidden: Sequence[Program] = ()  # only run, to check the answer

    def programs(self) -> list[Program]:
        return [self.shown, *self.hidden] if isinstance(self.shown, Program) else [*self.hidden]

    def markdown(self) -> str:
        shown = self.shown
        parts = [shown.device, shown.host] if isinstance(shown, Program) else [shown]
        code = "\n\n".join(filter(None, map(tidy, parts)))
        markdown = cleandoc(self.text) + (f"\n\n```cpp\n{code}\n```" if code else "")
        if isinstance(self.answer, Number) and self.answer.error:
            markdown += (
                f"\n\nYour answer must be within {100 * self.answer.error:g}% of the exact value."
            )
        return markdown


@dataclass
class Template:
    title: str
    points: int
    make: Callable[[Random], Question]


def question(title: str, points: int = 2) -> Callable[[Callable[[Random], Question]], Template]:
    """Marks a function that makes a variant of a question, from the numbers that it draws."""
    return lambda make: Template(title, points, make)
