"""A wheel in a new virtual environment, which is read-only, with the checkout out of sight."""

import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from machines import ROOT, Machine, run

OVERRUN = """#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x] = 1; }
int main() {
  int* out;
  cudaMalloc(&out, 8 * sizeof(int));
  fill<<<1, 9>>>(out);
  cudaDeviceSynchronize();
  std::puts("filled");
}
"""


def code_cell(source):
    fields = {"metadata": {}, "execution_count": None, "outputs": []}
    return {"cell_type": "code", "id": str(abs(hash(source))), "source": source} | fields


class Package(Machine):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.venv = Path(scratch.name, "venv")

        def step(*command):
            result = run(*command, cwd=scratch.name)
            assert result.returncode == 0, result.stdout

        step(sys.executable, "-B", ROOT / "common/package/make_wheel.py", "1", "ch08")
        (cls.wheel,) = Path(scratch.name).glob("dist/*.whl")
        step(sys.executable, "-m", "venv", cls.venv)
        notebooks = ["nbclient", "ipykernel", "nvcc4jupyter", "numpy"]
        step(cls.venv / "bin/pip", "install", "--no-compile", cls.wheel, *notebooks)

    def setUp(self):
        super().setUp()
        self.environment["PATH"] = f"{self.venv}/bin:{self.environment['PATH']}"
        self.environment["XDG_CACHE_HOME"] = str(self.home / "cache")
        self.work = self.home / "my work"

    def shell(self, script, status=0):
        hidden = ["--tmpfs", ROOT, "--ro-bind", self.venv, self.venv]
        command = ["bwrap", "--dev-bind", "/", "/", *hidden, "sh", "-c", script]
        result = run(*command, cwd=self.home, env=self.environment)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def run_notebook(self, notebook, prefix="", status=0):
        """Returns what the command printed, and what the cells did."""
        file = self.home / "book.ipynb"
        file.write_text(json.dumps(notebook))
        printed = self.shell(f"{prefix} jupyter execute --inplace book.ipynb", status)
        cells = json.loads(file.read_text())["cells"]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return printed, "".join("".join(output.get("text", "")) for output in outputs)

    def test_it_has_only_what_students_may_see(self):
        names = "\n".join(zipfile.ZipFile(self.wheel).namelist())
        self.assertIn("chapters/ch08/README.md", names)
        self.assertNotRegex(names, r"solutions/|hidden/|teaching|ch02/skeleton")

    def test_an_answer_is_graded_and_init_keeps_it(self):
        self.shell("cuda-workbook init 'my work' 1")
        self.assertIn("not started", self.shell("cd my* && ctest -L ch01", status=8))
        answer = self.work / "exercises/ch01/first_launch.cu"
        shutil.copy(ROOT / "solutions/ch01/first_launch.cu", answer)
        (self.work / "chapters/ch01/README.md").write_text("my notes")

        self.assertIn("README.md is your own version", self.shell("cuda-workbook init my*"))
        self.assertEqual((self.work / "chapters/ch01/README.md").read_text(), "my notes")
        self.assertTrue((self.work / "exercises/ch08").is_dir())
        graded = self.shell("cd my*/exercises && cuda-workbook grade first_launch")
        self.assertIn("1 of 1 passed", graded)
        self.shell("cd my* && ctest -R first_launch")

        answer.write_text(answer.read_text().replace("a + b", "a - b"))
        self.assertIn("FAILED", self.shell("my*/workbook grade first_launch", status=1))
        self.assertIn("no chapter called", self.shell("cuda-workbook init my* 2", status=2))

    def test_every_command_in_the_help_is_known(self):
        lines = self.shell("cuda-workbook --help").splitlines()
        commands = [line.split()[0] for line in lines if line.startswith("  ")]
        self.assertIn("exec", commands)
        for command in commands:
            said = self.shell(f"cuda-workbook {command} --help || true")
            self.assertRegex(said, r"(?i)usage:|needs a checkout", command)

    def test_the_lesson_on_numpy(self):
        self.shell("cuda-workbook init 'my work' 8")
        lesson = (self.work / "chapters/ch08/README.md").read_text().splitlines()
        steps = " && ".join(line for line in lesson if line.startswith("./workbook exec"))
        self.assertIn("equal results", self.shell(f"cd my* && {steps}"))
        library = self.work / "chapters/ch08/examples/python_library.cu"
        library.write_text(library.read_text().replace("if (i < n) ", ""))
        self.assertIn("HAZARD (out-of-bounds", self.shell(f"cd my* && {steps}", status=1))

    def test_the_colab_notebook(self):
        text = (ROOT / "book/colab.ipynb").read_text()
        notebook = json.loads(text.replace(r"SOURCE = \"\"", rf"SOURCE = \"{self.wheel}\""))
        right = (ROOT / "solutions/ch01/first_launch.cu").read_text()
        notebook["cells"].append(code_cell(f"%%exercise first_launch\n{right}"))
        _, shown = self.run_notebook(notebook)
        for words in ("hint 1 of 3", "%%exercise time_per_call", "1 of 1 passed"):
            self.assertIn(words, shown)
        self.assertIn("index.html", zipfile.ZipFile(self.home / "book.zip").namelist())

    def test_the_cell_magic_of_nvcc4jupyter(self):
        sources = ["%load_ext nvcc4jupyter", f"%%cuda\n{OVERRUN.replace('1, 9', '1, 8')}"]
        sources += [f"%%cuda\n{OVERRUN}", "print('still here')"]
        notebook = json.loads((ROOT / "book/colab.ipynb").read_text())
        notebook["cells"] = list(map(code_cell, sources))
        printed, shown = self.run_notebook(notebook, "cuda-workbook exec --", status=1)
        self.assertRegex(shown, r"(?s)filled.*writes out\[8\].*still here")
        self.assertIn("1 clean, 1 with hazards", printed)
