"""The feedback, as the archive that each system takes back."""

import io
import re
import tarfile
import zipfile

from matching import Matching, Student
from systems import Moodle, Sheet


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


def for_moodle(student: Student, number: str) -> tuple[str, bytes]:
    """Moodle splits the name at underscores, and finds the student or group by the second part."""
    name = re.sub(r"[\W_]+", " ", student.name).strip() or "Student"
    return f"{name}_{number}_assignsubmission_file_feedback.txt", student.feedback_text()


def feedback_files(matching: Matching, sheet: Sheet) -> dict[str, bytes]:
    pairs = matching.pairs
    if not isinstance(sheet, Moodle):
        uploaders = [student for student, _ in pairs if student.uploads]
        return dict(for_canvas(student) for student in uploaders if student.origin == "Canvas")
    if not matching.is_of_groups:
        return dict(for_moodle(student, sheet.own_id(row)) for student, row in pairs)
    # Moodle may read a participant's number as some group's. Only its own download is safe to follow.
    folders = [student for student, _ in pairs if student.origin == "Moodle" and student.id]
    return dict(for_moodle(folder, folder.id) for folder in folders)
