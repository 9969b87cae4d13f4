"""Builds the book for the tests, and looks through the result."""

import html
import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parents[2]
# The reference solutions, their headers, and the plain model answers.
SOLUTIONS = sorted(f for f in ROOT.glob("solutions/**/*") if f.suffix in (".cu", ".cuh", ".hpp"))


def build(out, *options, root=ROOT):
    command = [root / "book/build.sh", "--out", out, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def output_of(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def pages_of(pdf):
    return output_of("pdftotext", "-layout", pdf, "-").split("\f")[:-1]


def broken_links(book):
    """Links and anchors that lead nowhere, and anything that a page would fetch from a network."""
    pages = {page: page.read_text("utf-8") for page in book.glob("*.html")}
    links = [
        (page, link)
        for page, text in pages.items()
        for link in re.findall(r'<(?!a [^>]*href="https?:)\w[^>]*? (?:href|src)="([^"]*)"', text)
    ]
    # The sidebar, the menu and the search index.
    for script in book.glob("*.js"):
        found = re.findall(r'"([\w-]+\.html(?:#[\w-]+)?)"', script.read_text("utf-8"))
        links += [(script, link) for link in found]

    broken = []
    for source, link in links:
        name, _, anchor = unquote(html.unescape(link)).partition("#")
        target = book / name if name else source
        if name.startswith("javascript:"):
            continue
        if not target.is_file() or (anchor and f'id="{anchor}"' not in pages.get(target, "")):
            broken.append(f"{source.name}: {link}")
    return broken


def squeezed(text):
    return re.sub(r"\s+", "", text)


def all_text(book):
    """Every file's text without markup or white space, so that no formatting can hide code."""
    texts = []
    for file in filter(Path.is_file, book.rglob("*")):
        text = file.read_text("utf-8", errors="replace")
        if file.suffix == ".html":
            text = re.sub(r'<span class="lineno">.*?</span>', "", text)
            text = html.unescape(re.sub(r"<[^>]*>", "", text))
        elif file.name == "search-index.js":
            sections = json.loads(text[text.index("[") : text.rindex("]") + 1])
            text = "".join(section["text"] for section in sections)
        texts.append(squeezed(text))
    return "\n".join(texts)


def telltales(solution):
    """Each run of three lines of a solution that is not also in a file that students are given."""
    given = [*ROOT.glob("chapters/*/skeleton/*"), *ROOT.glob("chapters/*/examples/*")]
    given += [*ROOT.glob("chapters/*/contract.hpp"), *ROOT.glob("common/cuda/*.hpp")]
    public = "".join(squeezed(file.read_text("utf-8")) for file in given)
    lines = [squeezed(line) for line in solution.read_text("utf-8").splitlines() if line.strip()]
    runs = ("".join(lines[i : i + 3]) for i in range(len(lines) - 2))
    return [run for run in runs if len(run) > 40 and run not in public]
