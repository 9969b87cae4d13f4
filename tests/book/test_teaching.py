"""The slides and the exam bank are whole and right, and none of either reaches a student."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from books import ROOT, build, output_of, pages_of, squeezed
from exports import from_canvas, from_moodle
from withheld import SOURCES, leaks, sources_in

BUILD = Path(os.environ["WORKBOOK_BUILD"])
LESSONS = sorted(ROOT.glob("chapters/*/README.md"))


class Built(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
        cls.out = cls.folder / "instructor"
        result = build(cls.out, "--instructor", "--slides", "--exam", "--variants", "1")
        assert (result.returncode, result.stderr) == (0, ""), result.stderr

    def test_each_deck_has_its_lessons_figures_and_questions_and_nothing_runs_over(self):
        for lesson in LESSONS:
            with self.subTest(lesson.parent.name):
                markdown = lesson.read_text("utf-8")
                slides = pages_of(self.out / f"slides/{lesson.parent.name}.pdf")
                figures = set(re.findall(r"Figure [1-9]\d*\.\d+\.", "".join(slides)))
                self.assertEqual(len(figures), markdown.count("!["))
                answers = re.findall(r"(?m)^\s*Answer \d+$", "\n".join(slides))
                self.assertEqual(len(answers), markdown.count("<summary>Answer"))
                # What runs over goes to a page with no title.
                deck = self.out / f"slides/{lesson.parent.name}.pdf"
                outline = output_of("pdftohtml", "-xml", "-i", "-stdout", deck)
                titled = re.findall(r'<item page="(\d+)"', outline)
                self.assertEqual(titled, [str(page) for page in range(2, len(slides) + 1)])

    def test_canvas_moodle_and_the_key_have_the_same_questions_and_answers(self):
        exam = self.out / "exam"
        questions = from_moodle(exam / "moodle.xml")
        self.assertEqual(questions, from_canvas(exam / "canvas.zip"))
        self.assertEqual({q.kind for q in questions}, {"numerical", "multichoice", "essay"})
        paper = "".join(pages_of(exam / "questions-A.pdf"))
        self.assertEqual(len(re.findall(r"Question \d+", paper)), len(questions))
        self.assertNotRegex(paper, "Checked on|One point each")
        entries = re.split(r"Question \d+ ", "".join(pages_of(exam / "answers-A.pdf")))[1:]
        self.assertEqual(len(entries), len(questions))
        for question, entry in zip(questions, entries):
            self.assertTrue(squeezed(entry).startswith(squeezed(question.group)), entry)
            if question.kind == "multichoice":
                letter = re.findall(r"(?m)^\s*(\([a-z]\))\s*(?:Checked.*)?$", entry)[-1]
                self.assertIn(squeezed(letter + question.right), squeezed(entry))
            elif question.kind == "numerical":
                value = re.findall(r"(?m)^\s*(-?[\d.]+)(?: ± \S+)?\s*(?:Checked.*)?$", entry)
                middle = sum(question.limits) / 2
                self.assertTrue(any(abs(float(v) - middle) < 1e-3 for v in value), entry)

    def test_the_search_for_leaks_finds_the_material_in_every_format(self):
        exam, of_chapters = self.out / "exam", {lesson.parent.name for lesson in LESSONS}
        bank = {s for s in SOURCES if s.suffix == ".py" and s.stem in of_chapters}
        for name in ("canvas.zip", "moodle.xml", "questions-A.pdf", "answers-A.pdf"):
            self.assertLessEqual(bank, sources_in(exam / name), name)
        rest = sources_in(*self.out.glob("slides/*"), *self.out.glob("teaching*"))
        self.assertEqual({s for s in SOURCES if s.suffix == ".md"} - rest, set())

    def test_the_students_edition_has_none_of_it_even_where_it_was(self):
        out = shutil.copytree(self.out, self.folder / "student")
        self.assertEqual(build(out).returncode, 0)
        self.assertEqual(leaks(out), [])
        self.assertFalse((out / "slides").exists() or (out / "exam").exists())

    def workbook_with_the_material_left_about(self):
        root = self.folder / "workbook"
        for part in ("book", "common", "chapters/ch02", "tests/ch02", "solutions/ch02"):
            shutil.copytree(ROOT / part, root / part, symlinks=True)
        for file in ("workbook", "README.md", "chapters/.clang-format"):
            shutil.copy(ROOT / file, root / file)
        for place in ("book", "book/figures", "chapters/ch02", "build/book/instructor"):
            for name in ("slides", "exam"):
                shutil.copytree(self.out / name, root / place / name)
        catalog = json.loads((BUILD / "catalog.json").read_text("utf-8"))
        (root / "build/catalog.json").write_text(json.dumps(catalog | {"root": str(root)}))
        for program in ("workbook-class", "workbook-stage"):
            shutil.copy(BUILD / program, root / "build")
        return root

    def test_a_handout_a_wheels_files_and_an_init_folder_have_none_of_it(self):
        root = self.workbook_with_the_material_left_about()
        output_of(root / "build/workbook-class", "handout", self.folder / "week.zip", "ch02")
        shutil.unpack_archive(self.folder / "week.zip", self.folder / "handout")

        # A wheel is this package, with the files that workbook-stage writes and the built programs.
        package = shutil.copytree(
            ROOT / "common/package/cuda_workbook", self.folder / "cuda_workbook"
        )
        output_of(root / "build/workbook-stage", package / "files", "ch02")
        (package / "files/build").mkdir()
        shutil.copy(BUILD / "catalog.json", package / "files/build")
        init = [sys.executable, "-B", "-m", "cuda_workbook", "init", "mine", "ch02"]
        subprocess.run(init, cwd=self.folder, capture_output=True, check=True)

        for name in ("handout/cuda-workbook", "cuda_workbook/files", "mine"):
            self.assertTrue((self.folder / name / "book/html/ch02.html").is_file(), name)
            self.assertEqual(leaks(self.folder / name), [], name)


ODD_TEXT = "Is $5 < 6$ & `a *b* \\n` #1 ]]> true?"
QUESTIONS = f"""
from exam.model import *

@question("In & out / <odd>", points=3)
def odd(draw):
    n = draw.randrange(100)
    return Question({ODD_TEXT!r} + f" Case {{n}}.", Number(0), "None.")

@question("Fixed")
def fixed(draw):
    return Question("Which?", Choice("`a < b`", ["`a > b`"]), "It is less.")
"""
SIMULATED = """
from exam.model import *

@question("Wrong")
def wrong(draw):
    kernel = "__global__ void add(int* x) {{ atomicAdd(x, 1); }}"
    return Question("?", Number(31), "", Program(kernel, "add<<<1, 32>>>(x);", "Array<int> x(1);", {}))
"""


class OwnChapter(unittest.TestCase):
    """An instructor's ch50, which has a lesson and nothing else."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve()
        self.out = self.root / "out"
        for part in ("book/builder", "book/theme", "common/cuda", "common/setup"):
            shutil.copytree(ROOT / part, self.root / part)
        for file in ("book/build.sh", "book/Doxyfile"):
            shutil.copy(ROOT / file, self.root / file)
        code = "".join(f"int line_{n};\n" for n in range(40))
        self.write("book/README.md", "# Start\n")
        self.write("book/glossary.md", "# Glossary\n\n## Warp\n")
        self.write("solutions/ch50/none.cu", "")
        self.write("chapters/ch50/instructor.md", "# Notes\n")
        self.write(
            "chapters/ch50/README.md",
            "# Chapter 50: Mine\n\nWhy?\n\n## Sorting\n\nThis is a filler. Keys are **sorted** by #rank.\n\n"
            f"```cpp\n{code}```\n\n| Key | Rank |\n|---|---|\n| 7 | 0 |\n",
        )

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def build(self, *options):
        result = build(self.out, "--instructor", *options, root=self.root)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def refused(self, message, *options):
        result = build(self.out, "--instructor", *options, root=self.root)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, message)
        self.assertFalse(self.out.exists())

    def test_its_slides_come_from_its_lesson_or_from_an_outline(self):
        self.refused("no chapter called '7'. These exist: ch50", "--slides", "--chapter", "7")
        self.write("book/teaching/slides/ch50.md", "## Ranks\n<!-- show: Nonesuch -->\n")
        self.refused("shows 'Nonesuch'.* is in 0", "--slides")
        self.write("book/teaching/slides/ch50.md", "## Ranks\n<!-- show: Key | Rank -->\n- Mine.\n")
        self.build("--slides")
        _, slide = pages_of(self.out / "slides/ch50.pdf")
        self.assertRegex(slide, r"(?s)Section 50\.1.*Ranks.*Key +Rank.*Mine\.")

        (self.root / "book/teaching/slides/ch50.md").unlink()
        self.build("--slides")
        deck = "".join(pages_of(self.out / "slides/ch50.pdf"))
        self.assertEqual(re.findall(r"line_(\d+)", deck), [str(n) for n in range(40)])
        self.assertRegex(deck, r"(?s)Why\?.*Keys are\s+sorted.*Sorting \(continued\).*Key +Rank")
        self.assertNotIn("filler", deck)

    def test_its_questions_are_exported_as_they_are_written(self):
        self.refused("has no questions for ch50", "--exam")
        self.write("book/teaching/exam/ch50.py", QUESTIONS + "\n1 / 0\n")
        self.refused(r"ch50.py, line \d+: ZeroDivisionError", "--exam")
        self.write("book/teaching/exam/ch50.py", QUESTIONS)
        self.refused("no question 50.3. These exist: 50.1 50.2", "--exam", "--question", "50.3")
        self.write("chapters/ch51/README.md", "# Chapter 51: No questions\n")
        self.build("--exam", "--slides", "--variants", "2")

        questions = from_moodle(self.out / "exam/moodle.xml")
        self.assertEqual(questions, from_canvas(self.out / "exam/canvas.zip"))
        first, second, fixed = questions
        self.assertEqual((first.group, first.points), ("50.1 In & out / <odd>", 3))
        self.assertEqual((fixed.right, fixed.choices), ("a < b", 2))
        self.assertNotEqual(first.text, second.text)
        for letter, question in zip("AB", (first, second)):
            self.assertTrue(question.text.startswith(ODD_TEXT.replace("`", "")), question.text)
            (page,) = pages_of(self.out / f"exam/questions-{letter}.pdf")
            self.assertIn(squeezed(question.text), squeezed(page))

    def test_an_answer_that_the_simulator_does_not_confirm_stops_the_export(self):
        self.write("book/teaching/exam/ch50.py", SIMULATED.format('Value("x[0]")'))
        self.refused("50.1 Wrong.* expects 31, but the simulator gives 32", "--exam")
        self.write("book/teaching/exam/ch50.py", SIMULATED.format('Hazard("race")'))
        self.refused("50.1 Wrong.* expects 'race'", "--exam")
