"""The installed CUDA Workbook. This finds the machine's compilers, and starts the built programs."""

from pathlib import Path

FILES = Path(__file__).resolve().parent / "files"


class WorkbookError(Exception):
    """Something that the user can put right."""
