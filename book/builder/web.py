"""The book as web pages, by Doxygen."""

import html
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from dialect import HEADER_LINK, doxygen_page
from edition import ROOT, BookError, read
from manuscript import Manuscript
from search import add_search, page_title

STYLE = Path("/usr/share/doxygen-awesome-css/doxygen-awesome.css")
END_OF_TEXT = "</div><!-- contents -->"


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def run_doxygen(manuscript: Manuscript, stage: Path, strict: bool) -> None:
    """Doxygen sees only the stage, so what is not copied there cannot get into the book."""
    inputs = []
    for text in manuscript.texts:
        inputs.append(f"{text.page.name}.md")
        (stage / inputs[-1]).write_text(doxygen_page(text), encoding="utf-8")
    for header in manuscript.edition.headers:
        inputs.append(str(header.relative_to(ROOT)))
        copy(header, stage / inputs[-1])
    for attachment in manuscript.attachments:
        copy(attachment, stage / "html" / attachment.relative_to(ROOT))
    shutil.copytree(ROOT / "book/theme", stage / "theme")

    settings = [
        read(ROOT / "book/Doxyfile"),
        f'PROJECT_BRIEF = "{manuscript.edition.title}"',
        f"WARN_AS_ERROR = {'FAIL_ON_WARNINGS' if strict else 'NO'}",
        "INPUT = " + " ".join(f'"{name}"' for name in inputs),
        f"HTML_EXTRA_STYLESHEET = {STYLE if STYLE.exists() else ''} theme/book.css",
    ]
    doxygen = subprocess.run(
        ["doxygen", "-"], input="\n".join(settings).encode(), cwd=stage, check=False
    )
    if doxygen.returncode != 0:
        raise BookError("Doxygen failed; each NAME.md above is the page of that name")


def header_pages(stage: Path) -> dict[str, str]:
    """The page that Doxygen made for each header, by the header's path."""
    pages = {}
    for file in ElementTree.parse(stage / "tags.xml").iterfind("compound[@kind='file']"):
        path = (stage / file.findtext("path", "") / file.findtext("name", "")).relative_to(stage)
        pages[str(path)] = file.findtext("filename", "").removesuffix(".html") + ".html"
    return pages


def turn(relation: str, label: str, pages: list[Path]) -> str:
    return "".join(
        f'<a rel="{relation}" href="{page.name}"><small>{label}</small>'
        f"{html.escape(page_title(read(page)))}</a>"
        for page in pages
    )


def link_pages(book: Path, first: list[str], headers: dict[str, str]) -> None:
    """Gives each page its previous and its next. The reference follows the pages that are `first`."""
    order = [book / name for name in [*first, "files.html", *sorted(headers.values())]]
    order += sorted(set(book.glob("*.html")) - set(order))
    for i, page in enumerate(order):
        links = turn("prev", "Previous", order[:i][-1:]) + turn("next", "Next", order[i + 1 :][:1])
        markup = read(page).replace(END_OF_TEXT, f'{END_OF_TEXT}<nav class="turn">{links}</nav>')
        markup = re.sub(f'href="{HEADER_LINK}(.*?)"', lambda m: f'href="{headers[m[1]]}"', markup)
        page.write_text(markup, encoding="utf-8")


def write_pages(manuscript: Manuscript, stage: Path, strict: bool) -> Path:
    """Returns the folder that holds them."""
    book = stage / "html"
    run_doxygen(manuscript, stage, strict)
    add_search(book)
    link_pages(book, [f"{text.page.name}.html" for text in manuscript.texts], header_pages(stage))
    return book
