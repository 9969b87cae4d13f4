"""Both editions build, lead nowhere wrong, and keep the solutions where they belong."""

import html
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from books import ROOT, SOLUTIONS, all_text, broken_links, build, squeezed, telltales

needs_solutions = unittest.skipUnless(SOLUTIONS, "this copy has no solutions")


class Editions(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="a book "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.out = self.folder / "out"

    def build(self, *options, root=ROOT):
        result = build(self.out, *options, root=root)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def refused(self, message, *options, root=ROOT):
        result = build(self.out, *options, root=root)
        self.assertEqual(result.returncode, 2)
        self.assertIn(message, result.stderr)

    def handout(self, chapters="ch*"):
        """A copy with one chapter, and nothing of the instructor's."""
        root = self.folder / "handout"
        chapter = max(ROOT.glob(f"chapters/{chapters}")).relative_to(ROOT)
        private = shutil.ignore_patterns("solution", "tests", "instructor.md", "teaching")
        for part in ("book", "common/cuda", "common/setup", chapter):
            shutil.copytree(ROOT / part, root / part, ignore=private)
        return root

    def test_the_students_edition_has_no_broken_link(self):
        self.build()
        self.assertEqual(broken_links(self.out), [])
        links = '<a href="index.html#no">a</a><img src="no.svg"><script src="https://a.test/b.js">'
        (self.out / "planted.html").write_text(links)
        self.assertEqual(len(broken_links(self.out)), 3)

    def check_numbers(self, lesson, page):
        number, markdown = lesson.parent.name[2:].lstrip("0"), lesson.read_text("utf-8")
        for place, title in enumerate(re.findall(r"(?m)^## (.*)", markdown), 1):
            self.assertIn(f"{number}.{place} {title}</h", page)
        figures = re.findall(r'class="caption">Figure ([\d.]+)\. ', page)
        self.assertEqual(figures, [f"{number}.{n + 1}" for n in range(markdown.count("!["))])

    def test_every_section_figure_and_listing_reaches_its_page(self):
        self.build()
        text = all_text(self.out)
        for lesson in ROOT.glob("chapters/*/README.md"):
            markdown = lesson.read_text("utf-8")
            page = html.unescape((self.out / f"{lesson.parent.name}.html").read_text("utf-8"))
            self.check_numbers(lesson, page)
            for heading in re.findall(r"^###? (.*)", markdown, re.MULTILINE):
                self.assertTrue(re.search(rf"{re.escape(heading)}</h\d>", page), heading)
            for listing in re.findall(r"^```\w+\n(.*?)^```$", markdown, re.MULTILINE | re.DOTALL):
                self.assertTrue(squeezed(listing) in text, listing)
        for example in ROOT.glob("chapters/*/examples/*.cu"):
            self.assertTrue(
                squeezed(f"./workbook run {example.relative_to(ROOT)}") in text, example
            )
        self.assertIn('class="hint"', (self.out / "ch03.html").read_text("utf-8"))
        self.assertNotIn("Hint 3", (self.out / "search-index.js").read_text("utf-8"))

    def test_no_markdown_is_left_showing(self):
        self.build(*(["--instructor"] if SOLUTIONS else []))
        pages = [p for n in ("index", "ch??", "teaching*") for p in self.out.glob(f"{n}.html")]
        code = (
            r'<code>.*?</code>|<pre.*?</pre>|<script.*?</script>|<div class="fragment">.*?<!-- fr'
        )
        for page in pages:
            prose = re.sub(code, "", page.read_text("utf-8"), flags=re.DOTALL)
            prose = html.unescape(prose)
            self.assertEqual(re.findall(r".{0,30}(?:[*`\\]|\]\().{0,30}", prose), [], page.name)

    @needs_solutions
    def test_the_instructors_edition_has_every_solution_and_no_broken_link(self):
        self.build("--instructor")
        self.assertEqual(broken_links(self.out), [])
        text = all_text(self.out)
        for solution in SOLUTIONS:
            runs = telltales(solution)
            self.assertTrue(runs and all(run in text for run in runs), solution)

    @needs_solutions
    def test_the_students_edition_has_no_solution_even_where_the_instructors_was(self):
        self.build("--instructor")
        manual = {page.stem for page in self.out.glob("manual-*")}
        self.build()
        withheld = manual - {page.stem for page in self.out.glob("manual-*")}
        self.assertLessEqual({"manual-running-a-class", "manual-marking"}, withheld)
        self.assertFalse({"manual-commands", "manual-grading", "manual-profiling"} & withheld)
        text = all_text(self.out)
        self.assertEqual([run for s in SOLUTIONS for run in telltales(s) if run in text], [])
        self.assertEqual(list(self.out.glob("teaching*")), [])

    def test_a_handout_builds_only_the_students_edition(self):
        root = self.handout()
        self.build(root=root)
        self.assertEqual(broken_links(self.out), [])
        self.refused("has no solutions", "--instructor", root=root)

    def test_a_plain_answer_and_a_solutions_headers_are_for_the_instructor_alone(self):
        root = self.handout()
        chapter = next(root.glob("chapters/ch*"))
        sources = {
            f"plain/{chapter.name}/odd.cu": "int in_the_plain_one;\n",
            f"{chapter.name}/odd.cu": '#include "odd.cuh"\nint in_the_tuned_one;\n',
            f"{chapter.name}/odd.cuh": "int in_its_header;\n",
        }
        for name, code in sources.items():
            (root / "solutions" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "solutions" / name).write_text(code)

        def shown(directive, *options):
            (chapter / "instructor.md").write_text(f"# Notes\n\n<!-- solution: {directive} -->\n")
            self.build(*options, root=root)
            return set(re.findall(r"intin_(\w+);", all_text(self.out)))

        self.assertEqual(
            shown("odd", "--instructor"), {"the_plain_one", "the_tuned_one", "its_header"}
        )
        self.assertEqual(shown("odd plain", "--instructor"), {"the_plain_one"})
        self.assertEqual(shown("odd"), set())
        (chapter / "instructor.md").write_text("# Notes\n\n<!-- solution: odd fancy -->\n")
        self.refused("no solution called odd fancy", "--instructor", root=root)

    def test_a_page_keeps_what_doxygen_would_take_for_commands(self):
        root = self.handout()
        prose = r'Say "50% of #1" to me@home -- or \n, a::b, $HOME, <NAME> & go, \endhtmlonly.'
        code = r"""k<<<1, 2>>>("it's \n", @a, --b, *c, __d__) % #e"""
        blocks = f"`{code}`\n\n    {code}\n\n```text\n{code}\n```\n"
        (root / "book/manual").mkdir(exist_ok=True)
        (root / "book/manual/odd.md").write_text(f"# Odd\n\n{prose}\n\n{blocks}")
        self.build(root=root)
        page = (self.out / "manual-odd.html").read_text("utf-8")
        text = html.unescape(re.sub(r"<[^>]*>", "", page))
        self.assertIn(prose, text)
        self.assertEqual(text.count(code), 3)

    def test_markdown_is_read_as_a_code_host_reads_it(self):
        root = self.handout()
        (root / "book/manual/odd.md").write_text(
            "Odd\n===\n\n_Low_ and [far][it].\n\n1. One\n\n   ~~~\n   <!-- marks: -->\n   ~~~\n"
            "   - in `a|b`\n\n[it]: ../glossary.md#warp\n"
        )
        self.build(root=root)
        self.assertRegex(
            (self.out / "manual-odd.html").read_text("utf-8"),
            r'(?s)<em>Low</em>.*href="glossary.html#glossary-warp">far<.*<ol><li>.*'
            r"<pre[^>]*>&lt;!-- marks: --&gt;.*<ul><li>in <code>a\|b</code>",
        )
        (root / "book/manual/odd.md").write_text("# Odd\n\n[A word](../glossary.md#nonesuch)\n")
        self.refused("no such heading", root=root)

    def test_next_leads_through_every_page_and_previous_leads_back(self):
        self.build()

        def walk(name, relation):
            page = (self.out / name).read_text("utf-8")
            following = re.findall(rf'<a rel="{relation}" href="(.*?)"', page)
            return [name, *(walk(*following, relation) if following else [])]

        order = walk("index.html", "next")
        self.assertEqual(sorted(order), sorted(page.name for page in self.out.glob("*.html")))
        self.assertEqual(walk(order[-1], "prev"), order[::-1])
        lessons = [f"{chapter.name}.html" for chapter in sorted(ROOT.glob("chapters/ch*"))]
        self.assertEqual(order[1 : len(lessons) + 1], lessons)
        for lesson in lessons:
            terms = re.findall(r'"term" href="(.*?)"', (self.out / lesson).read_text("utf-8"))
            self.assertEqual(terms.count("glossary.html#glossary-kernel"), 1)

    def test_the_marks_follow_the_instructors_weights(self):
        root = self.handout("ch02")
        (root / "chapters/marking.json").write_text('{"format": 1, "weights": {"speed": 0}}')
        self.build(root=root)
        marks = r"points:answers(5,hazards2\.5,technique2\.5|7\.5,hazards2\.5),speed0\."
        self.assertTrue(re.search(marks, all_text(self.out)))

    def test_a_link_to_a_recorded_table_becomes_the_table(self):
        root = self.handout()
        (root / "book/results").mkdir(exist_ok=True)
        (root / "book/results/odd.md").write_text("| n | t |\n|---|---:|\n| 2^20 | ±5% |\n")
        with (root / "book/README.md").open("a") as start:
            start.write("\n[The table](results/odd.md)\n")
        self.build(root=root)
        self.assertRegex((self.out / "index.html").read_text("utf-8"), r"<td[^>]*>±5%")

    def test_a_plots_finding_stays_in_view_its_table_is_folded_and_its_log_is_left_out(self):
        root = self.handout()
        (root / "book/results/odd.svg").write_text("<svg/>")
        table = "    n = 2^9\n\n| n |\n|---|\n| 77 |\n\nIt wins from 2^20.\n\nMedians.\n"
        (root / "book/results/odd.md").write_text(table)
        with (root / "book/README.md").open("a") as start:
            start.write("\n[The table](results/odd.md)\n")
        self.build(root=root)
        page = (self.out / "index.html").read_text("utf-8")
        self.assertRegex(page, r"(?s)from 2<sup>20</sup>.*<details.*>77.*Medians.*</details>")
        self.assertNotIn("n = 2", page)

    def test_a_missing_figure_stops_the_build_and_a_doxygen_warning_only_a_strict_one(self):
        root = self.handout()
        (root / "common/cuda/odd.hpp").write_text("/// \\file\n/// \\nonsense\n")
        self.refused("nonsense", "--strict", root=root)
        self.assertEqual(build(self.out, root=root).returncode, 0)
        (root / "book/figures/grid.svg").unlink()
        self.refused("grid.svg", root=root)

    def test_options_that_do_not_go_together_are_refused(self):
        self.refused("add --instructor", "--slides")
        self.refused("add --exam", "--instructor", "--seed", "3")
        self.refused("--chapter needs --pdf", "--chapter", "3")

    def test_other_files_in_the_folder_are_never_lost(self):
        self.out.mkdir()
        (self.out / "index.html").write_text("mine")
        self.refused("index.html is in the way")
        (self.out / "index.html").rename(self.out / "notes.html")
        self.build()
        self.build()
        self.assertEqual((self.out / "notes.html").read_text(), "mine")
