"""Prints the text that a student typed or pasted into Canvas's or Moodle's editor."""

import sys
from html.parser import HTMLParser
from pathlib import Path

LINE_ENDS = {"br", "p", "div", "pre", "li"}
NOT_TYPED = {"title", "h1", "style", "script"}  # Canvas adds a heading with the student's name


class Entry(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.is_typed = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_typed = self.is_typed and tag not in NOT_TYPED
        if tag in LINE_ENDS and not self.text.endswith("\n"):
            self.text += "\n"

    def handle_endtag(self, tag: str) -> None:
        self.is_typed = self.is_typed or tag in NOT_TYPED

    def handle_data(self, data: str) -> None:
        if self.is_typed:
            self.text += data.replace("\N{NO-BREAK SPACE}", " ")


if __name__ == "__main__":
    entry = Entry()
    entry.feed(Path(sys.argv[1]).read_text("utf-8", errors="replace"))
    entry.close()
    sys.stdout.buffer.write(entry.text.strip().encode() + b"\n")
