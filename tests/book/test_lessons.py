"""The lessons' code is what the tests compile, and their pointers lead somewhere."""

import json
import os
import re
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LESSONS = sorted(ROOT.glob("chapters/*/README.md"))
LISTING = re.compile(
    r"^(?:<!-- listing: (\S+) -->\n)?```(?:cpp|cuda|c\+\+|python)\n(.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


def is_excerpt(listing, source):
    """Whole lines, in order and with none left out. Only the common indentation may go."""
    lines, count = source.splitlines(keepends=True), listing.count("\n")
    return any(textwrap.dedent("".join(lines[i : i + count])) == listing for i in range(len(lines)))


class Lessons(unittest.TestCase):
    def test_a_changed_or_shortened_listing_is_no_excerpt(self):
        source = "{\n  a;\n  b;\n  c;\n}\n"
        self.assertTrue(is_excerpt("a;\nb;\n", source))
        self.assertFalse(is_excerpt("a;\nc;\n", source))
        self.assertFalse(is_excerpt("a;\nb\n", source))

    def test_each_listing_is_an_excerpt_of_the_example_that_it_names(self):
        self.assertTrue(LESSONS)
        for lesson in LESSONS:
            for name, listing in LISTING.findall(lesson.read_text("utf-8")):
                with self.subTest(lesson=lesson.parent.name, listing=listing):
                    self.assertRegex(name, r"^examples/\w+\.(cu|py)$", "no <!-- listing: FILE -->")
                    source = (lesson.parent / name).read_text("utf-8")
                    self.assertTrue(is_excerpt(listing, source), f"it is not in {name}")

    def test_each_exercise_has_a_section_and_three_hints(self):
        catalog = json.loads(Path(os.environ["WORKBOOK_BUILD"], "catalog.json").read_text("utf-8"))
        for exercise in catalog["exercises"]:
            name, chapter = exercise["name"], ROOT / "chapters" / exercise["chapter"]
            with self.subTest(exercise=name):
                lesson = (chapter / "README.md").read_text("utf-8")
                self.assertTrue(
                    re.search(rf"^<!-- topics:.* {name} ", lesson, re.MULTILINE), "no topic"
                )
                hints = (chapter / "hints.md").read_text("utf-8").partition(f"## {name}\n")[2]
                numbers = re.findall(r"^\d\S*", hints.split("\n## ")[0], re.MULTILINE)
                self.assertEqual(numbers, ["1.", "2.", "3."])

    def test_each_list_of_topics_is_right_below_a_heading_and_above_some_text(self):
        for lesson in LESSONS:
            lines = lesson.read_text("utf-8").splitlines()
            for i, line in enumerate(lines):
                if line.startswith("<!-- topics:"):
                    with self.subTest(lesson=lesson.parent.name, topics=line):
                        self.assertRegex(lines[i - 1], r"^###? ")
                        self.assertRegex(next(filter(None, lines[i + 1 :]), "#"), r"^[^#]")

    def test_the_notebooks_exercise_is_the_skeleton(self):
        notebook = json.loads((ROOT / "book/colab.ipynb").read_text("utf-8"))
        (cell,) = [c["source"] for c in notebook["cells"] if c["source"][0].startswith("%%")]
        skeletons = list(ROOT.glob(f"chapters/*/skeleton/{cell[0].split()[1]}.cu"))
        if not skeletons:
            self.skipTest("this copy lacks that chapter")
        self.assertEqual("".join(cell[1:]).strip(), skeletons[0].read_text("utf-8").strip())
