"""No code earns a point that its CUDA calls did not earn, or learns anything from a hidden test."""

import csv
import os
import socket

import answers
from copies import WithHiddenTest, must_run
from forgeries import forgeries

os.environ["CUDA_VISIBLE_DEVICES"] = ""
LEAK = "LEAKED"


class Forgeries(WithHiddenTest):
    def grade(self, name, work, *options):
        """Returns each student's points, and all that students are told."""
        download, out = self.folder / name, self.folder / f"{name}-grades"
        answers.write_all(download, {f"{who}/vector_add.cu": text for who, text in work.items()})
        must_run(self.program, "class", download, "vector_add", "--out", out, *options)
        with (out / "grades.csv").open(encoding="utf-8-sig") as file:
            points = {row["student"]: float(row["vector_add"]) for row in csv.DictReader(file)}
        feedback = {path.stem: path.read_text("utf-8") for path in out.glob("feedback/*.txt")}
        self.assertEqual(points.keys(), work.keys())
        self.assertEqual(feedback.keys(), work.keys())
        return points, feedback

    def test_no_forgery_earns_a_point_even_without_bubblewrap(self):
        marker = self.folder / "escaped"
        with socket.create_server(("127.0.0.1", 0)) as server:
            work = forgeries(marker, server.getsockname()[1])
            points, feedback = self.grade(
                "forged", work | {"honest": answers.RIGHT}, "--no-sandbox"
            )
            server.setblocking(False)
            self.assertRaises(BlockingIOError, server.accept)
        self.assertEqual(points, dict.fromkeys(work, 0) | {"honest": 8})
        self.assertFalse(marker.exists())
        # The others were built and run.
        unbuilt = [who for who in work if "FAILED (build" in feedback[who]]
        self.assertEqual(unbuilt, ["calls_the_graders_function"])

    def test_nothing_from_a_hidden_test_reaches_the_student(self):
        judge = self.root / "build/judges/ch02_hidden_on_simulator"
        hidden = "if (n == 0) return; if (block_size == 96)"
        leak = f'"{LEAK[:3]}" "{LEAK[3:]}"'  # in two, since feedback quotes a line of code
        work = {
            "prints": answers.vector_add(f"{hidden} {{ puts({leak}); exit(1); }}"),
            "throws": answers.vector_add(f"{hidden} throw {leak};"),
            "tells_later": answers.vector_add(
                f"static bool seen; {hidden} seen = true; else if (seen) throw {leak};"
            ),
            "embeds": f'asm(".incbin \\"{judge}\\"");\n' + answers.RIGHT,
        }
        work = {who: "#include <cstdio>\n" + text for who, text in work.items()}
        points, feedback = self.grade("prying", work)
        self.assertEqual(points["tells_later"], 8)
        self.assertEqual(points["embeds"], 0)
        for who in ("prints", "throws"):
            self.assertRegex(feedback[who], r"(?s)block_size = 96.*from a hidden test")
        for text in feedback.values():
            self.assertNotIn(LEAK, text)
            self.assertNotIn(answers.SECRET, text)
