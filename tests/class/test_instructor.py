"""From end to end, in a workbook that has a hidden test: the handout, a class, and the autograder."""

import csv
import json
import os
import re
import shutil
import sys
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

import answers
from answers import ROOT, write_all
from copies import BUILD, WithHiddenTest, configure, must_run, open_to_all, run

sys.path.append(str(ROOT / "tests/book"))
from books import SOLUTIONS, all_text, broken_links, squeezed, telltales

os.environ["CUDA_VISIBLE_DEVICES"] = ""  # the expected grades are the simulator's
as_root = unittest.skipUnless(os.geteuid() == 0, "only root can grade as another user")


class Instructor(WithHiddenTest):
    def test_a_handout_is_whole_and_holds_nothing_that_is_withheld(self):
        must_run(self.root / "book/build.sh", "--instructor", "--out", self.root / "book/mine")
        self.assertNotEqual(self.leaks(self.root / "book/mine"), [])
        self.assertEqual(self.leaks(self.root / "tests/ch02"), [squeezed(answers.SECRET)])

        must_run(self.program, "handout", "week.zip", "ch01", "ch02", cwd=self.folder)
        must_run("unzip", "week.zip", cwd=self.folder)
        copy = self.folder / "cuda-workbook"
        self.assertEqual(sorted(p.name for p in (copy / "tests").iterdir()), ["ch01", "ch02"])
        configured = configure(copy)
        self.assertEqual(configured.returncode, 0, configured.stderr)
        shutil.rmtree(copy / "build")
        # This public test has three lines in common with a solution.
        (copy / "tests/ch01/time_per_call_test.cpp").unlink()
        self.assertEqual(self.leaks(copy), [])
        book = copy / "book/html"
        self.assertEqual(sorted(p.name for p in book.glob("ch??.html")), ["ch01.html", "ch02.html"])
        self.assertEqual(broken_links(book), [])

        readme = (copy / "README.md").read_text("utf-8")
        links = re.findall(r"\]\((.*?)\)", readme)
        self.assertLessEqual({"book/html/index.html", ".github/workflows/grade.yml"}, set(links))
        self.assertEqual([link for link in links if not (copy / link).is_file()], [])
        commands = set(re.findall(r"\./workbook (\w+(?: \w+)?)", readme))
        self.assertEqual(commands, {"grade first_launch", "hint", "watch"})

    @staticmethod
    def leaks(folder):
        text = all_text(folder)
        secrets = [run for file in SOLUTIONS for run in telltales(file)]
        return [secret for secret in [*secrets, squeezed(answers.SECRET)] if secret in text]

    def test_work_on_a_later_chapter_causes_no_regrade(self):
        download = self.folder / "this week"
        write_all(download, {"jo_101_9_vector_add.cu": answers.WRONG_EVERYWHERE})
        command = [self.program, "class", download, "vector_add", "--out", self.folder / "weekly"]
        self.assertIn("of whom 1 need grading", run(*command).stdout)

        file = self.root / "build/catalog.json"
        self.addCleanup(file.write_bytes, file.read_bytes())
        catalog = json.loads(file.read_bytes())
        new_test = self.root / "build/draft_test.o"
        new_test.write_text("a new test")
        for name, needing in [("matmul", 0), ("vector_add", 1)]:
            (exercise,) = [own for own in catalog["exercises"] if own["name"] == name]
            exercise["judges"]["test_objects"] += f";{new_test}"
            file.write_text(json.dumps(catalog))
            self.assertIn(f"of whom {needing} need grading", run(*command).stdout)

    def test_a_class_counts_hidden_tests_and_takes_new_marks_with_no_new_grading(self):
        download, out = self.folder / "download", self.folder / "grades"
        work = {101: answers.WRONG_WHEN_HIDDEN, 102: answers.WRONG_WHEN_EMPTY}
        work[104] = answers.WRONG_EVERYWHERE
        write_all(download, {f"jo_{id}_9{id}_vector_add.cu": text for id, text in work.items()})
        sheet = ["--gradebook", ROOT / "tests/class/sheets/canvas.csv"]
        command = [self.program, "class", download, "vector_add", "--out", out, *sheet]

        def grades(needing):
            result = run(*command, "--column", "Vector add")
            self.assertIn(f"of whom {needing} need grading", result.stdout, result.stderr)
            rows = csv.reader((out / "gradebook.csv").read_text("utf-8").splitlines())
            return [row[5] for row in rows if row[1] in ("101", "102", "104")]

        self.assertIn("Give --column", run(*command).stderr)
        self.assertFalse(out.exists())
        self.assertEqual(grades(needing=3), ["0.00", "0.00", "0.00"])
        marking = '{"format": 1, "weights": {"speed": 0}, "edge_case_share": 0.5}'
        write_all(self.root, {"chapters/marking.json": marking})
        self.addCleanup((self.root / "chapters/marking.json").unlink)
        self.assertEqual(grades(needing=0), ["15.00", "15.00", "0.00"])

        archive = zipfile.ZipFile(out / "feedback.zip")
        hidden, edge, wrong = (archive.read(name).decode() for name in sorted(archive.namelist()))
        self.assertRegex(hidden, r"(?s)block_size = 96.*from a hidden test")
        self.assertRegex(edge, r"(?s)5 of 10 points.*n = 0.*keeps 50%")
        self.assertNotRegex(edge + wrong, "hidden")
        self.assertNotIn("keeps", wrong)

    def autograde(self, answer, seconds=600, status=1, **variables):
        private = Path(tempfile.mkdtemp(dir=self.folder))
        assignment = {"format": 1, "what": ["ch02"], "seed": 7, "seconds": seconds}
        answer = answer.replace("RESULTS", f'"{private}/results.json"')
        write_all(private, {"a.json": json.dumps(assignment), "in/work/vector_add.cu": answer})
        # The catalog names compilers and libraries, which may lie in root's own home.
        named = re.findall(r'(?<=[";,])/[^";,]+', (BUILD / "catalog.json").read_text("utf-8"))
        prefixes = {p for path in named for p in Path(path).parents if (p / "conda-meta").exists()}
        command = [self.program, "autograde", "a.json", "in", "results.json"]
        walls = open_to_all([BUILD, *prefixes])
        result = run(*walls, *command, cwd=private, env=os.environ | variables)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.printed, results = result.stdout, private / "results.json"
        return json.loads(results.read_text("utf-8")) if results.exists() else None

    @as_root
    def test_the_autograder_runs_an_answer_as_another_user_and_holds_hidden_results_back(self):
        can_pry = 'getuid() == 0 || access(RESULTS, F_OK) == 0 || getenv("A_SECRET")'
        answer = answers.vector_add(f"if (n == 0 || block_size == 96 || {can_pry}) return;")
        results = self.autograde(answer, A_SECRET="1")
        tests = [test for test in results["tests"] if test["name"].startswith("vector_add")]
        self.assertEqual(
            [(t["visibility"], t["status"], t.get("score"), t.get("max_score")) for t in tests],
            [("visible", "passed", None, None)] * 3
            + [("after_published", "failed", 0, most) for most in (4, 2, 2)],
        )
        self.assertIn("block_size = 96", tests[3]["output"])
        self.assertNotRegex(json.dumps(tests[:3]), r"\d points")
        self.assertNotIn("block_size = 96", json.dumps([results["output"], tests[:3]]))
        self.assertEqual(sum(test.get("max_score", 0) for test in results["tests"]), 24)

    @as_root
    def test_the_autograder_gives_no_score_for_a_broken_compiler(self):
        broken = {"NVCC_APPEND_FLAGS": "-include lost_header.h"}
        self.assertIsNone(self.autograde(answers.RIGHT, status=2, **broken))
        self.assertIn("the reference solution does not pass", self.printed)

    def test_an_autograder_that_cannot_finish_is_not_written(self):
        file = self.folder / "autograder.zip"
        result = run(
            self.program,
            "handout",
            file,
            "fast_gram",
            "tall_gram",
            "--gradescope",
            "--minutes",
            "1",
        )
        self.assertIn("No autograder was written", result.stderr)
        self.assertFalse(file.exists())
        must_run(self.program, "handout", file, "vector_add", "--gradescope")
        self.assertIn(
            "cuda-workbook/common/course/classroom/main.cpp", zipfile.ZipFile(file).namelist()
        )

    def test_an_answer_may_not_include_a_hidden_test(self):
        answer = '#include "chapters/ch02/tests/hidden/vector_add_test.cpp"\n' + answers.RIGHT
        write_all(self.folder, {"prying/jo/vector_add.cu": answer})
        out = self.folder / "pried"
        must_run(
            self.program,
            "class",
            self.folder / "prying",
            "vector_add",
            "--out",
            out,
            "--no-sandbox",
        )
        self.assertRegex(
            (out / "feedback/jo.txt").read_text("utf-8"), "(?s)0 of 10.*must be your own code"
        )

    @as_root
    def test_the_autograder_ends_in_time_and_leaves_nothing_running(self):
        start = time.monotonic()
        results = self.autograde(answers.ASLEEP, seconds=60)
        self.assertLess(time.monotonic() - start, 60)
        self.assertEqual(results["extra_data"]["needs_an_instructor"], ["vector_add"])
        self.assertEqual([p for p in Path("/proc").glob("[0-9]*") if owner(p) == 61184], [])

    def test_a_hidden_test_with_a_wrong_name_is_not_passed_over(self):
        misnamed = self.root / "tests/ch02/hidden/vectoradd.cpp"
        misnamed.write_text(answers.HIDDEN_TEST)
        self.addCleanup(misnamed.unlink)
        self.assertIn("must be called NAME_test.cpp", " ".join(configure(self.root).stderr.split()))


def owner(process):
    try:
        return process.stat().st_uid
    except FileNotFoundError:
        return None
