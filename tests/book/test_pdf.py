"""Both editions print whole, and only the instructor's has the solutions."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from books import ROOT, SOLUTIONS, build, squeezed, telltales

LESSONS = sorted(ROOT.glob("chapters/*/README.md"))


def output_of(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


class Printed:
    def __init__(self, out, *options):
        result = build(out, "--pdf", *options)
        assert (result.returncode, result.stderr) == (0, ""), result.stderr
        self.file = out / "cuda-workbook.pdf"
        self.pages = output_of("pdftotext", "-layout", self.file, "-").split("\f")[:-1]
        self.squeezed = [squeezed(page) for page in self.pages]

    def solution_runs(self, solution):
        return [run for run in telltales(solution) if any(run in page for page in self.squeezed)]


class Pdf(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="a book ")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.book = Printed(cls.folder / "student")

    def test_every_page_but_the_cover_has_its_number(self):
        numbers = [page.split()[-1] for page in self.book.pages[1:]]
        self.assertEqual(numbers, [str(n) for n in range(2, len(self.book.pages) + 1)])

    def test_the_contents_give_each_lessons_page_and_link_to_it(self):
        contents = "".join(self.book.pages[1:4])
        markup = output_of("pdftohtml", "-xml", "-i", "-stdout", "-l", "4", self.book.file)
        links = re.findall(r'<a href="[^"]*#(\d+)">(.*?)</a>', markup)
        for lesson in LESSONS:
            title = lesson.read_text("utf-8").splitlines()[0].removeprefix("# ")
            page = re.search(rf"{re.escape(title)}\W*(\d+)", contents)[1]
            self.assertTrue(self.book.squeezed[int(page) - 1].startswith(squeezed(title)), title)
            self.assertEqual({to for to, text in links if title[:10] in text}, {page})

    def test_each_listing_is_on_one_page_with_its_lines_whole(self):
        lines = {squeezed(line) for page in self.book.pages for line in page.splitlines()}
        for lesson in LESSONS:
            for code in re.findall(r"(?ms)^```cpp\n(.*?)^```$", lesson.read_text("utf-8")):
                self.assertTrue(any(squeezed(code) in page for page in self.book.squeezed), code)
                self.assertLessEqual(set(map(squeezed, code.splitlines())), lines)

    def test_each_figure_is_drawn_with_its_labels(self):
        text = "".join(self.book.squeezed)
        for lesson in LESSONS:
            for name in re.findall(r"\]\((\S+\.svg)\)", lesson.read_text("utf-8")):
                drawing = (lesson.parent / name).read_text("utf-8")
                labels = re.findall(r">([^<>&]{5,})</(?:text|tspan)>", drawing)
                self.assertTrue(any(squeezed(label) in text for label in labels), name)

    @unittest.skipUnless(SOLUTIONS, "this copy has no solutions")
    def test_only_the_instructors_edition_has_the_solutions(self):
        instructors = Printed(self.folder / "instructor", "--instructor")
        for solution in SOLUTIONS:
            self.assertNotEqual(instructors.solution_runs(solution), [], solution)
            self.assertEqual(self.book.solution_runs(solution), [])
