"""The `cuda-workbook` command."""

import os
import signal
import sys
from importlib.util import find_spec

from . import FILES, WorkbookError
from .folder import find_folder, init, read_record
from .toolkit import environment_for

NEED_A_CHECKOUT = ["class", "handout", "package", "new", "test"]
FOR_GENERATE = ["huggingface_hub", "numpy", "safetensors", "tokenizers"]


def start(words: list[str]) -> None:
    folder = find_folder()
    environment = environment_for(folder, read_record(folder)["chapters"] if folder else [])
    program = (
        FILES / "build" / ("workbook-lab" if words[:1] in (["lab"], ["bench"]) else "workbook")
    )
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(
        program,
        [str(program), *words],
        os.environ | environment | {"WORKBOOK_PYTHON": sys.executable},
    )


def carry_out(words: list[str]) -> None:
    command = words[0] if words else ""
    asks_for_help = "-h" in words or "--help" in words
    if command in ("-h", "--help"):
        print(
            (FILES / "common/cli/help.txt")
            .read_text("utf-8")
            .replace("./workbook", "cuda-workbook"),
            end="",
        )
    elif command == "init":
        init(words[1:])
    elif command == "book" and len(words) == 1:
        print(f"The book: {(FILES / 'book/html/index.html').as_uri()}")
    elif command in [*NEED_A_CHECKOUT, "book"]:
        raise WorkbookError(
            f"that needs a checkout of the workbook. There, run: ./workbook {command}"
        )
    elif command == "generate" and not asks_for_help and not all(map(find_spec, FOR_GENERATE)):
        raise WorkbookError('generate needs more libraries. Run: pip install "FILE.whl[generate]"')
    else:
        start(["doctor", *words[1:]] if command == "setup" else words)


def main() -> int:
    try:
        carry_out(sys.argv[1:])
    except (WorkbookError, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
