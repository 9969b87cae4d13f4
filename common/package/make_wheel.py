"""Packs the built workbook as a wheel for pip. Like a handout, it has no solutions or hidden tests."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("WORKBOOK_BUILD", ROOT / "build"))


def run(*command: object) -> None:
    if subprocess.run([str(word) for word in command], check=False).returncode != 0:
        sys.exit(2)  # it has said why


def pip_with_backend() -> list[object]:
    tools = BUILD / "package-tools"
    pip: list[object] = [
        tools / "bin/python",
        "-m",
        "pip",
        "--quiet",
        "--disable-pip-version-check",
    ]
    if not any(tools.glob("lib/*/site-packages/scikit_build_core")):
        run(sys.executable, "-m", "venv", tools)
        run(*pip, "install", "scikit-build-core>=0.11")
    return pip


def write_project(folder: Path) -> None:
    """pip does not replace a package by one of the same version, so each wheel has a new one."""
    shutil.copytree(HERE, folder)
    shutil.copy(ROOT / "LICENSE", folder)
    stamp = time.strftime("%Y%m%d%H%M%S", time.gmtime())
    project = (ROOT / "pyproject.toml").read_text("utf-8")
    project = re.sub(r'^(version = "[\d.]+)', rf"\g<1>.{stamp}", project, flags=re.MULTILINE)
    (folder / "pyproject.toml").write_text(project, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("./workbook package", description=__doc__)
    parser.add_argument("chapters", nargs="*", help="such as ch02 or 2; by default all")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, default=Path("dist"), help="by default dist"
    )
    arguments = parser.parse_args()
    if arguments.out.exists() and not arguments.out.is_dir():
        parser.error(f"{arguments.out} is not a folder")
    run(BUILD / "workbook-stage", "", *arguments.chapters)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        write_project(project)
        settings = {"WORKBOOK_BUILD": BUILD, "WORKBOOK_CHAPTERS": ";".join(arguments.chapters)}
        options = [
            f"--config-settings=cmake.define.{name}={value}" for name, value in settings.items()
        ]
        run(
            *pip_with_backend(),
            "wheel",
            "--no-deps",
            "--no-build-isolation",
            *options,
            "--wheel-dir",
            scratch,
            project,
        )
        (wheel,) = Path(scratch).glob("*.whl")
        arguments.out.mkdir(parents=True, exist_ok=True)
        print(f"To install it: pip install {shutil.move(wheel, arguments.out)}")


if __name__ == "__main__":
    main()
