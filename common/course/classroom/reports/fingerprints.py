"""Turns code into fingerprints with copydetect, which ignores names, comments and layout."""

from __future__ import annotations

import io
import re
from pathlib import Path

from copydetect import CodeFingerprint, compare_files  # type: ignore[import-not-found]
from copydetect.utils import highlight_overlap  # type: ignore[import-not-found]
from markupsafe import Markup, escape

# A fingerprint is the hash of this many characters of code, in which every name is one character.
PASSAGE_LENGTH = 20
LONGEST_TEXT = 100_000

# What can be added, removed or exchanged without understanding the code.
COSMETIC = re.compile(
    r"[{}]|\+\+|\bstd::|\b(?:const|constexpr|static|inline|volatile|__restrict__|__forceinline__"
    r"|auto|int|long|unsigned|size_t|u?int(?:32|64)_t|namespace|struct|class|typename)\b"
    r"|^[ \t]*#[ \t]*(?:include|pragma)\b.*",
    re.MULTILINE,
)
LONG_ASSIGNMENT = re.compile(r"\b(\w+) ?= ?\1 ?([-+*/]|<<|>>)(?![>+-])")


def without_disguises(text: str) -> str:
    """Also reads `a > b` as `b < a`, and `a = a + b` as `a += b`. No character changes its place."""
    text = COSMETIC.sub(lambda found: " " * len(found[0]), text)
    text = LONG_ASSIGNMENT.sub(lambda found: f"{found[1]}{found[2]}=".ljust(len(found[0])), text)
    text = re.sub(r"(?<![->])>(?!>)", "<", text)
    # Pygments would drop an empty first line, and is very slow on a long run of empty lines.
    text = re.sub(r"\n\s+", lambda found: "\n".ljust(len(found[0])), text)
    return re.sub(r"\A\n", " ", text)


def read_code(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace")[:LONGEST_TEXT]


def book_code(root: Path) -> list[str]:
    """The worked examples, and the listings in the lessons and the hints."""
    texts = [read_code(file) for file in sorted(root.glob("chapters/*/examples/*.cu*"))]
    for page in [*root.glob("chapters/*/README.md"), *root.glob("chapters/*/hints.md")]:
        texts += re.findall(r"```(?:cpp|cuda)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return texts


class Code:
    """One text, without the fingerprints of the code that every student was `given`."""

    def __init__(self, text: str, given: frozenset[int] = frozenset()) -> None:
        self.text = text
        code = without_disguises(text) + ";"  # copydetect needs at least one token
        self.fingerprint = CodeFingerprint(
            "code.cu", PASSAGE_LENGTH, 1, language="cuda", fp=io.StringIO(code)
        )
        self.leave_out(given)

    def leave_out(self, given: frozenset[int]) -> None:
        """Also a passage that only runs from one piece of given code into the next."""
        places = self.fingerprint.hash_idx
        is_own = bytearray([True]) * len(self.structure)
        for passage in self.fingerprint.hashes & given:
            for start in places[passage]:
                is_own[start : start + PASSAGE_LENGTH] = bytes(PASSAGE_LENGTH)
        self.fingerprint.hashes = {
            passage
            for passage, starts in places.items()
            if True in is_own[starts[0] : starts[0] + PASSAGE_LENGTH]
        }

    @property
    def hashes(self) -> set[int]:
        return set(map(int, self.fingerprint.hashes))

    @property
    def structure(self) -> str:
        return str(self.fingerprint.filtered_code)


def fingerprints_of(texts: list[str]) -> frozenset[int]:
    return frozenset().union(*(Code(text).hashes for text in texts))


def highlighted(first: Code, second: Code) -> list[Markup]:
    """Both texts as HTML, with the passages that they share marked."""
    overlap, _, slices = compare_files(first.fingerprint, second.fingerprint)
    return [
        Markup(highlight_overlap(code.text, own, "<mark>", "</mark>", escape_html=True)[0])
        if overlap
        else escape(code.text)
        for code, own in zip((first, second), slices)
    ]
