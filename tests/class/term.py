"""A made-up term of three assignments: one from Canvas, one from Moodle and one from Gradescope.

Only a few answers are really graded. A stand-in for sbatch gives every student the stored result of
one of those, so that a class of any size takes seconds. Everything else is the real `class`.
"""

import csv
import json
import os
import random
import shlex
import sys
from pathlib import Path

import answers
import softmax_answers
from answers import ROOT, write_all
from copies import BUILD, must_run, run

os.environ["CUDA_VISIBLE_DEVICES"] = ""  # the expected grades are the simulator's
FIRST_LAUNCH = (ROOT / "solutions/ch01/first_launch.cu").read_text("utf-8")
COPIED_FROM = {101: 11, 102: 32, 103: 53, 104: 74, 105: 95}
MARKUP = "<img src=x onerror=alert(1)>"

COURSE = """format: 1
title: Parallel programming
timezone: America/New_York
late_penalty: 0.25

assignments:
  - name: hw1
    exercises: [first_launch]
    submissions: downloads/canvas
    gradebook: downloads/canvas.csv
    extensions:
      - {student: s020, reason: illness}
    marks:
      - {student: s007, points: 9, reason: shown in the lab}

  - name: hw2
    exercises: [vector_add]
    due: 5 October 2026, 11:59 PM
    late_penalty: 0
    late_penalty_per_day: 10%
    submissions: downloads/moodle
    gradebook: downloads/moodle.csv
    marks:
      - {student: student-006, exercise: vector_add, points: 5, reason: wrong only for n = 0}
    files:
      - {student: student-009, file: second try.cu, exercise: vector_add}

  - name: hw3
    exercises: softmax
    due: 2026-11-02
    submissions: downloads/gradescope
    extensions:
      - {student: s030@example.edu, due: 2026-11-04 12:00}
"""


def rows_of(file):
    with open(file, encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def canvas_files(numbers):
    """Every tenth student is late, and student 7 hands in nothing."""
    sheet = "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (501)\nPoints Possible,,,,,100\n"
    files = {}
    for n in numbers:
        sheet += f"student-{n:03},{5000 + n},s{n:03},s{n:03}@example.edu,Lab 1,\n"
        late = "_LATE" if n % 10 == 0 else ""
        if n != 7:
            files[f"canvas/student{n:03}{late}_{5000 + n}_{90000 + n}_first_launch.cu"] = (
                FIRST_LAUNCH
            )
    return files | {"canvas.csv": sheet}


def moodle_files(numbers):
    """Every sixth answer is wrong, every 25th student is late, and student 9 has two answers."""
    sheet = "Identifier,Full name,Email address,Status,Grade,Maximum grade\n"
    files = {}
    for n in numbers:
        status = "Submitted for grading" + (" - 1 day 3 hours late" if n % 25 == 0 else "")
        sheet += f"Participant {n + 1},student-{n:03},s{n:03}@example.edu,{status},,100.00\n"
        own = {"vector_add.cu": answers.WRONG_WHEN_EMPTY if n % 6 == 0 else answers.RIGHT}
        if n == 9:
            own = {"first try.cu": answers.WRONG_WHEN_EMPTY, "second try.cu": answers.RIGHT}
        for name, text in own.items():
            files[f"moodle/student-{n:03}_{n + 1}_assignsubmission_file/{name}"] = text
    return files | {"moodle.csv": sheet}


def softmax_texts(numbers):
    texts = {n: softmax_answers.honest(random.Random(n)) for n in numbers}
    for (copier, source), disguise in zip(COPIED_FROM.items(), softmax_answers.DISGUISES):
        if copier in texts:
            texts[copier] = disguise(texts[source])
    return texts


def gradescope_files(numbers):
    """Every 15th student is a minute late, the others just in time. 1 and 2 work together."""
    files, metadata = {}, ""
    for n, text in softmax_texts(numbers).items():
        if n != 2:
            files[f"gradescope/submission_{n}/softmax.cu"] = text
            time = "05:00:10" if n % 15 == 0 else "04:59:50"
            metadata += f"submission_{n}:\n  :created_at: 2026-11-03 {time}.123456000 Z\n"
            metadata += "  :submitters:\n"
        name = f"={MARKUP}" if n == 101 else f"student-{n:03}"
        metadata += f"  - :name: {name}\n    :sid: s{n:03}\n    :email: s{n:03}@example.edu\n"
    return files | {"gradescope/submission_metadata.yml": metadata}


def grade_samples(folder):
    """Returns the results of real grading, for each exercise by the text of the answer."""
    samples = {
        "a/first_launch.cu": FIRST_LAUNCH,
        "a/vector_add.cu": answers.RIGHT,
        "b/vector_add.cu": answers.WRONG_WHEN_EMPTY,
        "c/softmax.cu": softmax_answers.honest(random.Random(1)),
    }
    write_all(folder / "samples", samples)
    names = sorted({Path(name).stem for name in samples})
    command = ["class", "samples", *names, "--out", "sampled", "--seed", "7", "--no-sandbox"]
    must_run(BUILD / "workbook-class", *command, cwd=folder)
    stored = {name: {} for name in names}
    for name, text in samples.items():
        marks = json.loads((folder / f"sampled/results/{Path(name).parent}.json").read_bytes())
        stored[Path(name).stem][text] = marks["exercises"][Path(name).stem]
    return stored


class Term:
    def __init__(self, folder, students, stored):
        self.folder = folder
        numbers = range(1, students + 1)
        for files in (canvas_files, moodle_files, gradescope_files):
            write_all(folder / "downloads", files(numbers))
        stand_in = [sys.executable, ROOT / "tests/class/stored_sbatch.py", folder / "stored.json"]
        sbatch = f"#!/bin/sh\nexec {shlex.join(map(str, stand_in))}\n"
        write_all(
            folder, {"course.yml": COURSE, "stored.json": json.dumps(stored), "bin/sbatch": sbatch}
        )
        (folder / "bin/sbatch").chmod(0o755)
        self.environment = os.environ | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}

    def grade(self, *arguments, before=()):
        command = [*before, BUILD / "workbook-class", "class", *arguments, "--slurm"]
        return run(*command, cwd=self.folder, env=self.environment)
