"""Looks for the teaching material: the schedules, the rubric, the slides and the exam bank."""

import html
import re
import zipfile

from books import ROOT, pages_of

SOURCES = sorted(f for f in (ROOT / "book/teaching").rglob("*") if f.suffix in (".md", ".py"))
PHRASES_FROM_A_FILE = 12


def letters(text):
    """What is left whatever the markup and the layout."""
    return re.sub(r"[^A-Za-z]", "", text)


def text_of(file):
    if file.suffix == ".pdf":
        return "".join(pages_of(file))
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            return "".join(
                archive.read(name).decode(errors="replace") for name in archive.namelist()
            )
    return html.unescape(file.read_text("utf-8", errors="replace"))


def letters_of(files):
    return " ".join(letters(text_of(file)) for file in files if file.is_file())


def phrases():
    """For each source, some runs of plain words that are not from the lessons or the manual."""
    public = letters_of(
        [*ROOT.glob("chapters/*/*.md"), *ROOT.glob("book/*.md"), *ROOT.glob("book/manual/*")]
    )
    found = {}
    for source in SOURCES:
        runs = map(letters, re.findall(r"(?:[A-Za-z]+,? ){6,}[a-z]+", source.read_text("utf-8")))
        own = [run for run in runs if run not in public]
        found[source] = own[:: max(1, len(own) // PHRASES_FROM_A_FILE)]
    return found


PHRASES = phrases()


def sources_in(*files):
    text = letters_of(files)
    return {source for source, own in PHRASES.items() if any(phrase in text for phrase in own)}


def leaks(folder):
    """A deck may have no words but its lesson's, so such files are also found by their names."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    names = (str(file.relative_to(folder)) for file in files)
    named = [name for name in names if re.search(r"(^|/)(slides/|exam/|teaching)", name)]
    return sorted([*named, *map(str, sources_in(*files))])
