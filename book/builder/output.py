"""Puts a finished book into a folder that may hold someone's own files."""

import json
import shutil
from pathlib import Path

from edition import BookError

MANIFEST = ".book.json"


def earlier_files(out: Path) -> set[Path]:
    manifest = out / MANIFEST
    if not manifest.exists():
        return set()
    try:
        record = json.loads(manifest.read_text(encoding="utf-8"))
        files = {out / name for name in record["files"]}
        if record["format"] == 1 and all(out in file.resolve().parents for file in files):
            return files
    except (ValueError, KeyError, TypeError):
        pass
    raise BookError(f"{manifest} is not a list of a book's files. Choose another folder.")


def install(book: Path, out: Path) -> None:
    """Replaces an earlier book whole, so that no page of another edition is left behind."""
    out = out.resolve()
    names = sorted(str(file.relative_to(book)) for file in book.rglob("*") if file.is_file())
    earlier = earlier_files(out)
    for file in (out / name for name in names):
        if (file.exists() or file.is_symlink()) and file not in earlier:
            raise BookError(f"{file} is in the way, and is not from a book. Choose another folder.")

    out.mkdir(parents=True, exist_ok=True)
    for file in earlier:
        file.unlink(missing_ok=True)
    for folder in sorted({file.parent for file in earlier} - {out}, reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
    (out / MANIFEST).write_text(json.dumps({"format": 1, "files": names}), encoding="utf-8")
    for name in names:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(book / name, out / name)
