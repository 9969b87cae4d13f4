"""An instructor's workbook with a hidden test in it, made without building everything again."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from answers import HIDDEN_TEST, ROOT, write_all

BUILD = Path(os.environ["WORKBOOK_BUILD"])


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def must_run(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def copy_sources(root):
    def skipped(folder, names):
        is_generated = shutil.ignore_patterns("build*", ".git", ".workbook", ".cache")
        return is_generated(folder, names) if folder == str(ROOT) else []

    shutil.copytree(ROOT, root, symlinks=True, ignore=skipped)


def configure(root):
    catalog = json.loads((BUILD / "catalog.json").read_text("utf-8"))
    compilers = [
        f"-DCMAKE_CXX_COMPILER={catalog['cxx']}",
        f"-DCMAKE_CUDA_COMPILER={catalog['nvcc']}",
    ]
    return run("cmake", "-S", root, "-B", root / "build", *compilers)


def with_hidden_test(root):
    """CMake says how to compile the test and what to link. All else is the real build's."""
    copy_sources(root)
    for folder in root.glob("tests/*/hidden"):
        shutil.rmtree(folder)
    write_all(root, {"tests/ch02/hidden/vector_add_test.cpp": HIDDEN_TEST})
    (root / "chapters/marking.json").unlink()
    configured = configure(root)
    assert configured.returncode == 0, configured.stderr

    build = root / "build"
    steps = json.loads((build / "compile_commands.json").read_text("utf-8"))
    (step,) = [step for step in steps if "/ch02/hidden/" in step["file"]]
    must_run("sh", "-c", step["command"] + " -O0", cwd=step["directory"])

    catalog = json.loads((BUILD / "catalog.json").read_text("utf-8"))
    own = json.loads((build / "catalog.json").read_text("utf-8"))
    for exercise, declared in zip(catalog["exercises"], own["exercises"]):
        judges = exercise["judges"]
        judges |= {key: path for key, path in declared["judges"].items() if "hidden" in key}
        if judge := judges.get("hidden_on_simulator"):
            objects = [
                judges["hidden_objects"],
                judges["receivers"].replace("receivers", "senders"),
            ]
            libraries = catalog["simulator_libraries"].split(";")
            must_run(catalog["cxx"], "-pie", "-o", judge, *objects, *libraries)
            Path(judge).chmod(0o111)
    (build / "catalog.json").write_text(json.dumps(catalog | {"root": str(root)}))
    for program in ("workbook-class", "workbook-worker", "workbook-sandbox-init"):
        shutil.copy(BUILD / program, build)


class WithHiddenTest(unittest.TestCase):
    """Its tests share one such workbook, in a folder that another user can enter."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
        cls.folder.chmod(0o755)
        cls.root = cls.folder / "workbook"
        cls.program = cls.root / "build/workbook-class"
        with_hidden_test(cls.root)


def open_to_all(paths):
    """Goes before a command, to which the folders above `paths` then seem open to every user."""
    closed, shown = set(), []
    for path in map(Path.resolve, filter(Path.exists, paths)):
        if shut := [at for at in reversed(path.parents) if not at.stat().st_mode & 1]:
            closed.add(shut[0])
            shown += ["--dir", path, "--bind", path, path]
    covers = [word for folder in sorted(closed) for word in ("--tmpfs", folder)]
    return ["bwrap", "--dev-bind", "/", "/", *covers, *shown]
