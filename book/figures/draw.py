"""Copies drawings out of the profiler's pages, as each NAME.json here describes. See README.md."""

import argparse
import functools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


@functools.cache
def drawings(workbook: Path, arguments: tuple[str, ...]) -> list[str]:
    with tempfile.NamedTemporaryFile() as page:
        command = [str(workbook), "profile", "--html", page.name, *arguments]
        is_whole = "--sample" not in arguments  # a sampled program fails its own check
        subprocess.run(command, cwd=HERE.parents[1], check=is_whole, stdout=subprocess.DEVNULL)
        # Cut out as text, because a parser of HTML would not keep SVG's spelling.
        return re.findall(r"<svg .*?</svg>\n", Path(page.name).read_text("utf-8"), re.DOTALL)


def draw(workbook: Path, description: Path) -> str:
    wanted = json.loads(description.read_text("utf-8"))
    page = drawings(workbook, tuple(wanted["profile"]))
    alike = [svg for svg in page if f"<title>{wanted['title']}</title>" in svg]
    number: int = wanted["number"]
    if not 1 <= number <= len(alike):
        sys.exit(f"{description}: the page has {len(alike)} drawings with that title")
    return alike[number - 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbook", type=Path, help="the program, such as build/workbook")
    parser.add_argument("names", nargs="*", help="by default every figure")
    parser.add_argument("--check", action="store_true", help="fail if a figure is out of date")
    options = parser.parse_args()
    stale = []
    for description in [HERE / f"{name}.json" for name in options.names] or HERE.glob("*.json"):
        figure, svg = description.with_suffix(".svg"), draw(options.workbook.resolve(), description)
        if not options.check:
            figure.write_text(svg, "utf-8")
        elif figure.read_text("utf-8") != svg:
            stale.append(figure.name)
    if stale:
        print("Out of date:", *stale)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
