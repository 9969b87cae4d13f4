"""Imitations of students' machines."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WORKBOOK_BUILD"])
CATALOG = json.loads((BUILD / "catalog.json").read_text("utf-8"))


def run(*command, **options):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, encoding="utf-8", check=False, **streams, **options)


class Machine(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve()
        self.environment = os.environ | {"PATH": f"{self.home}/bin:{os.environ['PATH']}"}

    def install(self, name, script):
        """Puts a shell script first on the PATH."""
        program = self.home / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/usr/bin/env bash\n{script}\n")
        program.chmod(0o755)
        return program

    def succeeds(self, *command, **options):
        result = run(*command, env=self.environment, **options)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout
