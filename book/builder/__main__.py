"""Builds the book: reads an edition's pages, runs Doxygen and Typst, and installs the result."""

import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from edition import ROOT, BookError, Edition
from manuscript import Manuscript
from options import PDF_NAME, parse_options
from output import install
from pdf import Typst
from typeset import typeset
from web import write_pages


def write_extras(manuscript: Manuscript, options: Namespace, stage: Path) -> dict[str, str]:
    """Writes what the options add to the web pages. Returns a label for each file or folder."""
    edition, book, written = manuscript.edition, stage / "html", {}
    chapters = edition.chapters(options.chapter)
    typst = Typst(stage / "pdf", manuscript.attachments)
    if options.pdf and options.chapter:
        for chapter in chapters:
            source = typeset(manuscript.chapter(chapter), edition.title, is_whole=False)
            typst.compile(source, book / f"{chapter}.pdf")
            written[f"{chapter}.pdf"] = edition.title
    elif options.pdf:
        typst.compile(typeset(manuscript.texts, edition.title, is_whole=True), book / PDF_NAME)
        written[PDF_NAME] = edition.title
    # A handout does not have these two packages.
    if options.slides:
        from slides.deck import typeset_deck

        for chapter in chapters:
            source = typeset_deck(edition, manuscript.chapter(chapter)[0], manuscript.texts[0])
            typst.compile(source, book / "slides" / f"{chapter}.pdf")
        written["slides"] = "Slides"
    if options.exam:
        from exam.export import write_exam

        written["exam"] = write_exam(edition, options, typst, book / "exam")
    return written


def main() -> int:
    options = parse_options()
    build = Path(os.environ.get("WORKBOOK_BUILD", ROOT / "build"))
    out = options.out or build / "book" / ("instructor" if options.instructor else "student")
    try:
        edition = Edition(build / "catalog.json", options.instructor)
        manuscript = Manuscript(edition)
        with tempfile.TemporaryDirectory() as scratch:
            stage = Path(scratch).resolve()
            (stage / "html").mkdir()
            written = {"index.html": edition.title} | write_extras(manuscript, options, stage)
            install(write_pages(manuscript, stage, options.strict), out)
    except (BookError, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 2
    if not options.quiet:
        for name, label in written.items():
            print(f"{label}: {(out / name).resolve().as_uri()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
