"""Indexes the text of the generated pages, section by section, for theme/search.js."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

from book_index import INDEX_PAGE

# A lesson's heading, or the title of a function in the reference.
HEADING = re.compile(
    r'<h[1-3][^>]*>\s*<a class="anchor" id="([^"]+)"></a>(.*?)</h[1-3]>'
    r'|<h2 class="memtitle"><span class="permalink"><a href="#([^"]+)">.*?</span>(.*?)</h2>',
    re.DOTALL,
)
TITLE = re.compile(r'<div class="title">(.*?)</div>', re.DOTALL)
# A search must not show a hint that the reader has not opened.
HINT = re.compile(r'<details class="hint">.*?</details>', re.DOTALL)
SCRIPT = '<script defer src="search.js"></script>\n</head>'


def words(markup: str) -> str:
    spaced = re.sub(r"</(?:div|td|th|p|li|summary)>", " ", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def page_title(markup: str) -> str:
    title = TITLE.search(markup)
    return words(title[1]) if title else "Index"


def sections(name: str, markup: str) -> Iterator[dict[str, str]]:
    title = TITLE.search(markup)
    if not title or name.endswith(("_source.html", "-members.html")) or name.startswith("dir_"):
        return
    page = words(title[1])
    body = HINT.sub("", markup[title.end() :].partition("<!-- start footer part -->")[0])
    body = re.sub(r'<div class="(toc|ttc)".*?</div>\n', "", body, flags=re.DOTALL)
    address, heading, start = name, page, 0
    for match in HEADING.finditer(body):
        text = words(body[start : match.start()])
        yield {"address": address, "page": page, "heading": heading, "text": text}
        address = f"{name}#{match[1] or match[3]}"
        heading, start = words(match[2] or match[4]), match.end()
    yield {"address": address, "page": page, "heading": heading, "text": words(body[start:])}


def add_search(book: Path) -> None:
    index: list[dict[str, str]] = []
    for page in sorted(book.glob("*.html")):
        markup = page.read_text(encoding="utf-8")
        if page.stem != INDEX_PAGE.name:
            index += sections(page.name, markup)
        page.write_text(markup.replace("</head>", SCRIPT, 1), encoding="utf-8")
    # A script, because a page that is opened from a file may not fetch JSON.
    (book / "search-index.js").write_text(f"const bookSections = {json.dumps(index)};\n")
