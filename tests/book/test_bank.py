"""The exam bank's variants, and the schedules' exercises. test_teaching.py runs the simulator."""

import json
import os
import re
import sys
import unittest
from pathlib import Path

from books import ROOT

sys.path.append(str(ROOT / "book/builder"))
from exam.bank import BANK, read_bank
from exam.model import Number

CHAPTERS = sorted(file.stem for file in BANK.glob("ch*.py"))


def texts(items):
    return [[variant.markdown() for variant in item.variants] for item in items]


class Bank(unittest.TestCase):
    def test_each_of_the_workbooks_files_has_eight_questions_and_some_for_the_simulator(self):
        self.assertTrue(CHAPTERS)
        for chapter in (chapter for chapter in CHAPTERS if chapter < "ch50"):
            items = read_bank([chapter], [], 1, 2)
            self.assertGreaterEqual(len(items), 8, chapter)
            self.assertGreaterEqual(sum(bool(item.variants[0].programs()) for item in items), 2)

    def test_a_seed_gives_the_same_variants_whatever_else_is_chosen(self):
        whole = {item.number: item for item in read_bank(CHAPTERS, [], 7, 3)}
        chosen = read_bank(["ch02", "ch04"], ["4.2", "2.3"], 7, 3)
        self.assertEqual(texts(chosen), texts([whole["4.2"], whole["2.3"]]))
        self.assertNotEqual(texts(chosen), texts(read_bank(["ch02", "ch04"], ["4.2", "2.3"], 8, 3)))

    def test_every_question_has_variants_and_a_number_is_never_the_same_in_all(self):
        for item in read_bank(CHAPTERS, [], 3, 26):
            with self.subTest(item.name()):
                self.assertGreaterEqual(len(item.variants), 2)
                if isinstance(item.variants[0].answer, Number):
                    self.assertGreater(len({str(variant.answer) for variant in item.variants}), 1)

    def test_the_schedules_name_real_exercises_and_the_long_one_names_them_all(self):
        catalog = json.loads(Path(os.environ["WORKBOOK_BUILD"], "catalog.json").read_text("utf-8"))
        for weeks in (14, 7):
            schedule = (ROOT / f"book/teaching/course-of-{weeks}-weeks.md").read_text("utf-8")
            rows = re.findall(r"(?m)^\| (\d+) \|(.*)", schedule)
            self.assertEqual([int(week) for week, _ in rows], list(range(1, weeks + 1)))
            named = {name for _, row in rows for name in re.findall(r"`(\w+)`", row)}
            chapters = set(re.findall(r"chapters/(ch\d+)/", schedule))
            known = {e["name"] for e in catalog["exercises"] if e["chapter"] in chapters}
            self.assertEqual(named - known, set())
            if weeks == 14:
                self.assertEqual(known - named, set())
