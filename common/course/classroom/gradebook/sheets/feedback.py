"""The feedback, as the archive that each system takes back."""

import io
import re
import tarfile
import zipfile

from matching import Student
from systems import Moodle, Sheet
from table import Row


def zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(name: str, content: bytes) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def for_canvas(student: Student) -> tuple[str, bytes]:
    """Canvas takes a file only as a reply to an upload, and gives it that upload's name."""
    name = min(student.uploads, key=lambda upload: not upload.lower().endswith(".cu"))
    text = student.feedback_text()
    if name.lower().endswith(".zip"):
        return name, zipped({"feedback.txt": text})
    if name.lower().endswith((".tar.gz", ".tgz")):
        return name, tarred("feedback.txt", text)
    return name, text


def for_moodle(student: Student, participant: str) -> tuple[str, bytes]:
    """Moodle splits the name at underscores, and finds the student by the second part."""
    name = re.sub(r"[\W_]+", " ", student.name).strip() or "Student"
    return f"{name}_{participant}_assignsubmission_file_feedback.txt", student.feedback_text()


def feedback_files(pairs: list[tuple[Student, Row]], sheet: Sheet) -> dict[str, bytes]:
    if isinstance(sheet, Moodle):
        return dict(for_moodle(student, sheet.own_id(row)) for student, row in pairs)
    return dict(for_canvas(student) for student, _ in pairs if student.origin == "Canvas")
