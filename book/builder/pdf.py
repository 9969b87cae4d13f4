"""Runs Typst, which makes every PDF."""

import re
import shutil
import subprocess
from pathlib import Path

from edition import ROOT, BookError, read


def for_paper(svg: str) -> str:
    """Typst knows neither generic fonts nor variables, which get their first value: the light one."""
    svg = re.sub(r'(?<=font-family=")[^"]*|system-ui,sans-serif', "DejaVu Sans", svg)
    values = dict(reversed(re.findall(r"(--[\w-]+):([^;}]+)", svg)))
    return re.sub(r"var\((--[\w-]+)\)", lambda use: values[use[1]], svg)


class Typst:
    """Like Doxygen, Typst sees only the stage."""

    def __init__(self, stage: Path, attachments: set[Path]) -> None:
        self.stage = stage
        stage.mkdir()
        for attachment in attachments:
            copy = stage / attachment.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if attachment.suffix == ".svg":
                copy.write_text(for_paper(read(attachment)), encoding="utf-8")
            else:
                shutil.copyfile(attachment, copy)
        for theme in ROOT.glob("book/theme/*.typ"):
            shutil.copyfile(theme, stage / theme.name)

    def compile(self, source: str, file: Path) -> None:
        (self.stage / "main.typ").write_text(source, encoding="utf-8")
        file.parent.mkdir(exist_ok=True)
        command = ["typst", "compile", "--diagnostic-format=short", "main.typ", str(file)]
        if subprocess.run(command, cwd=self.stage, check=False).returncode != 0:
            raise BookError(f"Typst could not make {file.name}")
