"""The values in a YAML file, each with its line, so that every error can name its place."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml


class CourseError(Exception):
    """A mistake in the course file, which the instructor can correct."""


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(wrong, sorted(choices), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


@dataclass
class Value:
    """Every scalar is read as text first. So the id 007 keeps its zeros, and "no" stays a word."""

    node: yaml.Node
    file: str
    key: str  # what an error calls this value

    @property
    def where(self) -> str:
        return f"{self.file}:{self.node.start_mark.line + 1}"

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    def error(self, message: str) -> CourseError:
        return CourseError(f"{self.where}: {message}")

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"'{self.key}' must be a single value")
        if not self.node.value.strip():
            raise self.error(f"'{self.key}' has no value")
        return " ".join(self.node.value.split())

    def number(self) -> float:
        if not re.fullmatch(r"\d{1,9}(\.\d*|,\d\d?)?|\.\d+", self.text()):
            raise self.error(f"'{self.key}' must be a number of 0 or more, not '{self.text()}'")
        return float(self.text().replace(",", "."))

    def share(self) -> float:
        parts = re.fullmatch(r"(\d*[.,]?\d+) ?(%?)", self.text())
        share = float(parts[1].replace(",", ".")) / (100 if parts[2] else 1) if parts else -1
        if not 0 <= share <= 1:
            raise self.error(
                f"'{self.key}' must be a share from 0 to 1, such as 0.2 or 20%, not '{self.text()}'"
            )
        return share

    def peek(self, key: str) -> Value | None:
        """The value of one key, without checking the others."""
        pairs = self.node.value if isinstance(self.node, yaml.MappingNode) else []
        return next(
            (Value(node, self.file, key) for name, node in pairs if name.value == key), None
        )

    def items(self) -> list[Value]:
        """A key with nothing after it is an empty list."""
        if self.is_list:
            return [Value(node, self.file, self.key) for node in self.node.value]
        if self.node.tag.endswith(":null"):
            return []
        raise self.error(f"'{self.key}' must be a list. Start each of its entries with '- '")

    def one_or_more(self) -> list[Value]:
        values = self.items() if self.is_list else [self]
        if not values:
            raise self.error(f"'{self.key}' is an empty list")
        return values

    def fields(self, required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Value]:
        allowed = [*required, *optional]
        keys = f"The keys here are: {', '.join(allowed)}"
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(f"expected lines of the form 'key: value'. {keys}")
        found: dict[str, Value] = {}
        for key_node, node in self.node.value:
            key = Value(key_node, self.file, "key")
            name = key.text()
            if name not in allowed:
                raise key.error(f"unknown key '{name}'.{suggestion(name.lower(), allowed)} {keys}")
            if name in found:
                raise key.error(f"'{name}' is given twice. The first is at {found[name].where}")
            found[name] = Value(node, self.file, name)
        for name in required:
            if name not in found:
                raise self.error(f"'{name}' is missing")
        return found


def load(file: Path, shown_as: str) -> Value:
    content = file.read_bytes()
    try:
        root = yaml.compose(content, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        start = error.context_mark.line + 1 if error.context_mark else line
        context = f", {error.context} that starts on line {start}" if start != line else ""
        raise CourseError(
            f"{shown_as}:{line}: this is not valid YAML ({error.problem}{context}). "
            "Indent with spaces, and put quotes around a value that contains ': '"
        ) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise CourseError(f"{shown_as}:{line}: this is not UTF-8 text. Save it as UTF-8") from None
    if root is None:
        raise CourseError(f"{shown_as}:1: the file is empty. Its first line should be 'format: 1'")
    return Value(root, shown_as, "the file")
