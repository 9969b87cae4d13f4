"""python.sh reports STEP INPUT OUTPUT. class_pages.cpp writes and reads those JSON files."""

import json
import sys
from pathlib import Path

from .overview import write_overview


def main(step: str, input_file: str, output_file: str) -> None:
    data = json.loads(Path(input_file).read_bytes())
    rows = []
    if step == "overview":
        write_overview(data, Path(data["page"]))
    else:
        from .similar import write_similar  # copydetect takes most of a second to import

        rows = write_similar(data, Path(data["page"]))
    Path(output_file).write_text(json.dumps(rows), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
