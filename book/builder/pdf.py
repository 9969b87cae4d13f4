"""The book as one PDF, by Typst."""

import re
import shutil
import subprocess
from pathlib import Path

from edition import ROOT, BookError, read
from manuscript import Manuscript
from typeset import typeset

PDF_NAME = "cuda-workbook.pdf"


def for_paper(svg: str) -> str:
    """Typst knows neither generic fonts nor variables, which get their first value: the light one."""
    svg = re.sub(r'(?<=font-family=")[^"]*|system-ui,sans-serif', "DejaVu Sans", svg)
    values = dict(reversed(re.findall(r"(--[\w-]+):([^;}]+)", svg)))
    return re.sub(r"var\((--[\w-]+)\)", lambda use: values[use[1]], svg)


def write_pdf(manuscript: Manuscript, stage: Path, file: Path) -> None:
    """Like Doxygen, Typst sees only the stage."""
    stage.mkdir()
    for attachment in manuscript.attachments:
        copy = stage / attachment.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if attachment.suffix == ".svg":
            copy.write_text(for_paper(read(attachment)), encoding="utf-8")
        else:
            shutil.copyfile(attachment, copy)
    shutil.copyfile(ROOT / "book/theme/book.typ", stage / "book.typ")
    source = typeset(manuscript.texts, manuscript.edition.title)
    (stage / "main.typ").write_text(source, encoding="utf-8")
    command = ["typst", "compile", "--diagnostic-format=short", "main.typ", str(file)]
    if subprocess.run(command, cwd=stage, check=False).returncode != 0:
        raise BookError("Typst failed")
