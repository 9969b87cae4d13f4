"""Builds the book: reads an edition's pages, runs Doxygen and Typst, and installs the result."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from edition import ROOT, BookError, Edition
from manuscript import Manuscript
from output import install
from pdf import PDF_NAME, write_pdf
from web import write_pages


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./workbook book",
        description="Builds the lessons and the manual as HTML, to be read offline.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--instructor",
        action="store_true",
        help="add the solutions, teaching notes and marking scheme",
    )
    parser.add_argument("--pdf", action="store_true", help=f"write {PDF_NAME} too, for printing")
    parser.add_argument("--strict", action="store_true", help="fail if Doxygen gives a warning")
    parser.add_argument("--quiet", action="store_true", help="do not say where it is")
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="where to put it; by default build/book/student or build/book/instructor",
    )
    arguments = parser.parse_args()
    build = Path(os.environ.get("WORKBOOK_BUILD", ROOT / "build"))
    out = arguments.out or build / "book" / ("instructor" if arguments.instructor else "student")
    try:
        edition = Edition(build / "catalog.json", arguments.instructor)
        manuscript = Manuscript(edition)
        with tempfile.TemporaryDirectory() as scratch:
            stage = Path(scratch).resolve()
            book = write_pages(manuscript, stage, arguments.strict)
            if arguments.pdf:
                write_pdf(manuscript, stage / "pdf", book / PDF_NAME)
            install(book, out)
    except (BookError, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 2
    if not arguments.quiet:
        for name in ["index.html", PDF_NAME] if arguments.pdf else ["index.html"]:
            print(f"{edition.title}: {(out / name).resolve().as_uri()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
