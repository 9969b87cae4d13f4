"""A student's folder: their exercises, and copies of the lessons that the workbook keeps up to date."""

import argparse
import hashlib
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any, Optional

from . import FILES, WorkbookError
from .toolkit import packaged_catalog

RECORD = Path(".workbook/folder.json")
FORMAT = 1
TO_READ = ["book/README.md", "book/glossary.md", "book/manual", "book/figures", "book/results"]
TO_READ += ["book/html", "common/cuda"]

README = """# CUDA Workbook

Open `book/html/index.html`, or read the lessons in `chapters/`. Edit the files in `exercises/`.

```sh
./workbook          # your progress, and the next exercise
./workbook watch    # grade on every save
./workbook hint     # when you are stuck
```

After you install a newer workbook, run `cuda-workbook init .` here. It never changes your work.
"""

LAUNCHER = """#!/bin/sh
# Starts the installed workbook for this folder, whether or not its Python environment is active.
WORKBOOK_FOLDER=$(dirname "$0")
export WORKBOOK_FOLDER
python={python}
if [ -x "$python" ]; then exec "$python" -m cuda_workbook "$@"; fi
exec cuda-workbook "$@"
"""

# Plain `ctest` hides what tests print, so the explanations are printed at its end.
CTEST_CUSTOM = """set(reports .workbook/cache/ctest-report)
set(CTEST_CUSTOM_PRE_TEST "rm -rf ${reports}")
set(CTEST_CUSTOM_POST_TEST "sh -c \\"cat ${reports}/* 2>/dev/null || true\\"")
"""


def find_folder() -> Optional[Path]:
    start = Path(os.environ.pop("WORKBOOK_FOLDER", ".")).resolve()
    return next((folder for folder in [start, *start.parents] if (folder / RECORD).is_file()), None)


def read_record(folder: Path) -> dict[str, Any]:
    """Its chapters, and a checksum of each file as `init` wrote it."""
    file = folder / RECORD
    if not file.exists():
        return {"format": FORMAT, "chapters": [], "files": {}}
    try:
        record = json.loads(file.read_bytes())
        if record["format"] != FORMAT:
            raise WorkbookError(f"{file} has format {record['format']}; update the workbook")
        return {
            "format": FORMAT,
            "chapters": list(record["chapters"]),
            "files": dict(record["files"]),
        }
    except (ValueError, KeyError, TypeError) as error:
        raise WorkbookError(
            f"{file} is damaged. Delete it, and run cuda-workbook init again ({error})"
        ) from error


def ctest_file(exercises: list[dict[str, Any]]) -> str:
    lines = []
    for exercise in exercises:
        chapter, name = exercise["chapter"], exercise["name"]
        test = f"{chapter}.{name}"
        lines += [
            f"add_test({test} ./workbook ctest {name})",
            f"set_tests_properties({test} PROPERTIES LABELS {chapter})",
        ]
        for check in filter(None, exercise["checks"].split(";")):
            properties = f"LABELS {chapter} DEPENDS {test} SKIP_RETURN_CODE 77"
            lines += [
                f"add_test({test}.{check} ./workbook ctest {name} {check})",
                f"set_tests_properties({test}.{check} PROPERTIES {properties})",
            ]
    return "\n".join(lines) + "\n"


def workbooks_files(chapters: list[str], exercises: list[dict[str, Any]]) -> dict[str, bytes]:
    texts = {
        "README.md": README,
        "workbook": LAUNCHER.format(python=shlex.quote(sys.executable)),
        "CTestTestfile.cmake": ctest_file([own for own in exercises if own["chapter"] in chapters]),
        "CTestCustom.cmake": CTEST_CUSTOM,
        ".gitignore": f"/.workbook/*\n!/{RECORD}\n/Testing/\n",
    }
    files = {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
    for name in TO_READ + [f"chapters/{chapter}" for chapter in chapters]:
        for path in [FILES / name, *(FILES / name).rglob("*")]:
            if path.is_file() and path.name != "CMakeLists.txt" and "__pycache__" not in path.parts:
                files[str(path.relative_to(FILES))] = path.read_bytes()
    return files


def write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.chmod(0o755 if content.startswith(b"#!") else 0o644)
    draft.replace(file)


def update(folder: Path, files: dict[str, bytes], checksums: dict[str, str]) -> list[str]:
    """Replaces only what is as an earlier `init` left it. Returns the files that are kept."""
    kept = []
    for name, content in files.items():
        file, checksum = folder / name, hashlib.sha256(content).hexdigest()
        present = hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
        if (
            present != checksum
            and os.path.lexists(file)
            and (present is None or present != checksums.get(name))
        ):
            kept.append(name)
            continue
        if present != checksum:
            write(file, content)
        checksums[name] = checksum
    return kept


def chapter_called(name: str, known: list[str]) -> str:
    for chapter in known:
        if name.removeprefix("ch").lstrip("0") == chapter.removeprefix("ch").lstrip("0"):
            return chapter
    raise WorkbookError(f"there is no chapter called '{name}'. These exist: {' '.join(known)}")


def init(words: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "cuda-workbook init",
        description="Make a student's folder, or add to one. It never changes your work.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument(
        "chapters",
        metavar="CHAPTER",
        nargs="*",
        default=[],
        help="such as ch02 or 2; by default all",
    )
    arguments = parser.parse_args(words)
    folder: Path = arguments.folder
    exercises = packaged_catalog()["exercises"]
    known = sorted({exercise["chapter"] for exercise in exercises})
    wanted = [chapter_called(name, known) for name in arguments.chapters] or known
    if folder.exists() and not folder.is_dir():
        raise WorkbookError(f"{folder} is not a folder")
    if (folder / "common/simulator").exists():
        raise WorkbookError(f"{folder} is a checkout, which needs no init. Run ./workbook there")

    record = read_record(folder)
    chapters = record["chapters"] = sorted({*record["chapters"], *wanted})
    kept = update(folder, workbooks_files(chapters, exercises), record["files"])
    skeletons = {
        Path(chapter, path.name): path
        for chapter in chapters
        for path in FILES.glob(f"chapters/{chapter}/skeleton/*")
    }
    for name, source in (
        skeletons | {Path(".clang-format"): FILES / "chapters/.clang-format"}
    ).items():
        if source.is_file() and not os.path.lexists(folder / "exercises" / name):
            write(folder / "exercises" / name, source.read_bytes())
    write(folder / RECORD, json.dumps(record, indent=1).encode())

    for name_kept in kept:
        print(f"{name_kept} is your own version, so it is kept.")
    print(
        f"{folder} has {', '.join(chapters)}. To begin: cd {shlex.quote(str(folder))} && ./workbook"
    )
