"""Both editions print whole, and only the instructor's has the solutions."""

import re
import tempfile
import unittest
from pathlib import Path

from books import ROOT, SOLUTIONS, build, output_of, pages_of, squeezed, telltales

LESSONS = sorted(ROOT.glob("chapters/*/README.md"))


class Printed:
    def __init__(self, out, *options, name="cuda-workbook.pdf"):
        result = build(out, "--pdf", *options)
        assert (result.returncode, result.stderr) == (0, ""), result.stderr
        self.file = out / name
        self.pages = pages_of(self.file)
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
        contents = "".join(self.book.pages[1:6])
        markup = output_of("pdftohtml", "-xml", "-i", "-stdout", "-l", "6", self.book.file)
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

    def page_with(self, text):
        (number,) = [n for n, page in enumerate(self.book.squeezed) if squeezed(text) in page]
        return number

    def test_no_page_has_two_hints_of_one_exercise(self):
        starts = [
            next(n for n, page in enumerate(self.book.squeezed) if page.startswith(f"Hint{k}of"))
            for k in (1, 2, 3)
        ]
        hints = (ROOT / "chapters/ch03/hints.md").read_text("utf-8").partition("## tree_dot")[2]
        texts = [text.replace("`", "") for text in re.findall(r"(?m)^\d\. (.*)", hints)[:3]]
        for k, text in enumerate(texts):
            self.assertEqual(sum(start <= self.page_with(text) for start in starts), k + 1)

    def test_the_index_gives_pages_that_have_the_term(self):
        first = next(n for n, page in enumerate(self.book.squeezed) if page.startswith("IndexA"))
        index = output_of("pdftotext", "-f", str(first + 1), self.book.file, "-")
        entries = re.findall(r"(?m)^(\w+)(?: \(exercise\))?, (\d+(?:, \d+)*)$", index)
        names = [name for name, _ in entries]
        self.assertLessEqual({"Occupancy", "Reduction", "cudaMalloc", "tree_dot"}, set(names))
        for name, numbers in entries:
            if not name.istitle():  # a glossary's term may be there in another form
                for number in numbers.split(", "):
                    self.assertIn(name, self.book.squeezed[int(number) - 1], number)
        page = int(dict(entries)["Occupancy"].split(", ")[0])
        self.assertRegex(self.book.pages[page - 1], r"2\.\d\.\d Occupancy")

    def test_a_chapter_prints_alone_with_the_numbers_that_it_has_in_the_book(self):
        alone = Printed(self.folder / "alone", "--chapter", "4", name="ch04.pdf")
        self.assertEqual([file.name for file in alone.file.parent.glob("*.pdf")], ["ch04.pdf"])
        text, whole = "\n".join(alone.pages), "".join(self.book.squeezed)
        self.assertEqual(set(re.findall(r"Chapter (\d+):", text)), {"4"})
        figures = re.findall(r"Figure 4\.\d+\. .{20}", text)
        self.assertEqual(len(figures), (ROOT / "chapters/ch04/README.md").read_text().count("!["))
        self.assertEqual([figure for figure in figures if squeezed(figure) not in whole], [])
        self.assertRegex(text, r"\(§2\.\d[.\d]*\)")  # a section that is not in this file
        self.assertIn("Hint 3 of each exercise", text)

    @unittest.skipUnless(SOLUTIONS, "this copy has no solutions")
    def test_only_the_instructors_edition_has_the_solutions(self):
        instructors = Printed(self.folder / "instructor", "--instructor")
        for solution in SOLUTIONS:
            self.assertNotEqual(instructors.solution_runs(solution), [], solution)
            self.assertEqual(self.book.solution_runs(solution), [])
