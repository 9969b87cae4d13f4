"""What the reports cost for 150 and for 1,500 students. A benchmark and not a test.

    WORKBOOK_BUILD=build python3 tests/class/measure_reports.py [FOLDER]

It uses the made-up term of term.py, in which stored results take the place of grading. With a
FOLDER, the classes and their reports are left there. It needs GNU time.
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["WORKBOOK_BUILD"] = os.path.abspath(os.environ["WORKBOOK_BUILD"])

from term import Term, grade_samples  # noqa: E402


def measure(term, title, *arguments):
    figures = term.folder / "time.txt"
    timed = ["time", "--format=%e %U %S %M", f"--output={figures}"]
    result = term.grade("--course", "course.yml", *arguments, before=timed)
    assert result.returncode == 0, result.stdout + result.stderr
    elapsed, user, system, kilobytes = map(float, figures.read_text().split())
    print(
        f"  {title}: {elapsed:.1f} s elapsed, {user + system:.1f} s of processor time, "
        f"{kilobytes / 1000:.0f} MB in the largest process",
        flush=True,
    )


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
    stored = grade_samples(folder)
    for students in (150, 1500):
        term = Term(folder / str(students), students, stored)
        print(f"{students} students")
        measure(term, "softmax alone, first run", "hw3")
        measure(term, "then all three assignments")
        measure(term, "all three again, with nothing new")
        for page in ("class.html", "similar.html"):
            print(f"  {page}: {(term.folder / 'grades/hw3' / page).stat().st_size / 1000:.0f} kB")
