"""Which answers count as similar, and how answers are ranked by speed."""

import random
import re
import unittest

from answers import RIGHT, ROOT
from reports.fingerprints import Code, book_code, fingerprints_of, highlighted
from reports.ranking import rank
from reports.speeds import rankings
from softmax_answers import DISGUISES, SKELETON, honest

GIVEN = fingerprints_of([*book_code(ROOT), SKELETON])
HONEST = [honest(random.Random(seed)) for seed in range(20)]


def pairs_in(answers, references=()):
    return rank(answers, list(references), GIVEN).pairs


class Similarity(unittest.TestCase):
    def test_the_skeleton_and_the_books_listings_do_not_count(self):
        shared = SKELETON + (ROOT / "chapters/ch04/examples/transpose.cu").read_text("utf-8")
        own = ["int f(int a) { return a % 7 ? a * 3 : -a; }", "void g() { while (true) continue; }"]
        answers = [shared + code for code in own]
        self.assertEqual(pairs_in(answers), [])
        self.assertGreater(rank(answers, [], frozenset()).pairs[0].shared, 0.9)

    def test_a_disguised_copy_of_the_reference_solution_comes_first(self):
        reference = (ROOT / "solutions/ch08/softmax.cu").read_text("utf-8")
        first = pairs_in([*HONEST, DISGUISES[1](reference)], [reference])[0]
        self.assertEqual((first.first, first.second), (20, 21))

    def test_code_that_much_of_the_class_has_ranks_below_a_copy(self):
        pairs = pairs_in([*HONEST, DISGUISES[4](HONEST[3]), *[RIGHT] * 10])
        self.assertEqual((pairs[0].first, pairs[0].second), (3, 20))

    def test_every_member_of_a_ring_is_listed_first(self):
        pairs = pairs_in([*HONEST, *(disguise(HONEST[0]) for disguise in DISGUISES[:4])])
        self.assertEqual(
            {x for pair in pairs[:8] for x in (pair.first, pair.second)}, {0, 20, 21, 22, 23}
        )

    def test_two_identical_answers_are_listed_however_short(self):
        (pair,) = pairs_in(["x", "x"])
        self.assertTrue(pair.is_same_text)
        self.assertEqual(pairs_in([""]), [])

    def test_the_shared_passage_is_what_is_highlighted(self):
        shared = "for (k = 1; k < n; k *= 2) if (a[k] > a[k - 1]) b[k] = a[k] - 7;"
        html = highlighted(Code(f"\n\n// <b>\n{shared}"), Code(f"while (true) break;\n{shared}"))
        self.assertTrue(html[0].startswith("\n\n// &lt;b&gt;"))
        for side in html:
            self.assertRegex(re.search("(?s)<mark>(.*)</mark>", side)[1], r"^\s*for .* - 7;\s*$")


class Speed(unittest.TestCase):
    def test_measured_speeds_rank_apart_from_estimates_and_ties_share_a_place(self):
        def measured(*rates):
            lines = [
                f"With n = {n}, and k = 2: {rate} GB/s, 2.50 times the speed of a copy (1,000 GB/s)"
                for n, rate in enumerate(rates)
            ]
            return {"measured": "\n".join(lines)}

        def estimated(time):
            heading = "  Estimate, which earns no points, for an H100:"
            return {"explanation": f"{heading}\n    With n = 1: about {time}, or 5% of it.\n"}

        answers = {
            "a": measured("900", "100"),
            "b": measured("1,200", "300"),
            "c": measured("300", "1,200"),
            "d": estimated("1.20 ms"),
            "e": estimated("600 µs"),
            "f": estimated("1.00 µs") | {"status": "failed"},
        }
        usual = {"status": "passed", "gpu": "T4", "measured": "", "explanation": ""}
        students = [{"name": name, "answers": {"x": usual | own}} for name, own in answers.items()]
        tables = [
            (how.is_estimate, how.gpu)
            + tuple((x.student["name"], x.place, round(x.share_of_fastest, 2)) for x in timings)
            for how, timings in rankings("x", students)
        ]
        self.assertEqual(
            tables,
            [
                (False, "T4", ("b", 1, 1), ("c", 1, 1), ("a", 3, 0.5)),
                (True, "H100", ("e", 1, 1), ("d", 2, 0.5)),
            ],
        )
