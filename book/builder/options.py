"""The command line of ./workbook book."""

import argparse
from pathlib import Path

PDF_NAME = "cuda-workbook.pdf"
DEFAULT_SEED = 1
DEFAULT_VARIANTS = 4
MOST_VARIANTS = 26  # a version of the paper has a letter


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="./workbook book",
        description="Builds the lessons and the manual as HTML, to be read offline.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--pdf", action="store_true", help=f"write {PDF_NAME} too, for printing")
    add(
        "--chapter",
        nargs="+",
        action="extend",
        default=[],
        help="only these chapters, such as ch03 or 3; --pdf then writes each alone, as ch03.pdf",
    )
    add("--strict", action="store_true", help="fail if Doxygen gives a warning")
    add("--quiet", action="store_true", help="do not say where it is")
    add(
        "--out",
        metavar="DIR",
        type=Path,
        help="where to put it; by default build/book/student or build/book/instructor",
    )

    add = parser.add_argument_group("for instructors").add_argument
    add(
        "--instructor",
        action="store_true",
        help="add the solutions, teaching notes, schedules and the instructor's manual",
    )
    add("--slides", action="store_true", help="write slides/chNN.pdf for each chapter")
    add("--exam", action="store_true", help="write the exam bank to exam/: PDF, Canvas and Moodle")
    add("--question", nargs="+", action="extend", metavar="N.N", help="only these, such as 2.3")
    add("--seed", type=int, metavar="N", help=f"chooses the variants; by default {DEFAULT_SEED}")
    add(
        "--variants",
        type=int,
        metavar="N",
        help=f"how many to make of each question; by default {DEFAULT_VARIANTS}",
    )
    return parser


def parse_options() -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_args()
    for name in ("slides", "exam"):
        if getattr(options, name) and not options.instructor:
            parser.error(f"--{name} is only for the instructor's edition, so add --instructor")
    for name, default in {
        "question": [],
        "seed": DEFAULT_SEED,
        "variants": DEFAULT_VARIANTS,
    }.items():
        if getattr(options, name) is None:
            setattr(options, name, default)
        elif not options.exam:
            parser.error(f"--{name} is for the exam bank, so add --exam")
    if not 1 <= options.variants <= MOST_VARIANTS:
        parser.error(f"--variants must be from 1 to {MOST_VARIANTS}")
    if options.chapter and not (options.pdf or options.slides or options.exam):
        parser.error("--chapter needs --pdf, --slides or --exam. The web pages have every chapter")
    return options
