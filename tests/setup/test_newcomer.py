"""A first day: a clone with Windows' line ends, in a home folder behind a link, at a terminal."""

import json
import re
import shutil

from machines import ROOT, Machine


class Newcomer(Machine):
    def clone(self):
        origin = self.home / "origin"
        generated = shutil.ignore_patterns(
            "build", "build-*", ".git", ".workbook", "CTest*", ".ca*"
        )
        shutil.copytree(ROOT, origin, symlinks=True, ignore=generated)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init"], ["add", "."], ["commit", "--message=all"]):
            self.succeeds(*git, *step, cwd=origin)
        (self.home / "home").symlink_to(self.home / "disk")
        self.succeeds(
            *git, "-c", "core.autocrlf=true", "clone", origin, self.home / "disk/workbook"
        )
        return self.home / "home/workbook"

    def at_terminal(self, folder, command):
        script = f"cd '{folder}' && {command}"
        return self.succeeds("script", "--quiet", "--return", "--command", script, "/dev/null")

    def test_the_first_commands(self):
        folder = self.clone()
        first = self.at_terminal(folder, "./workbook")
        self.assertRegex(first, r"Building, just this once: .* left")
        self.assertIn("Next: first_launch", first)
        self.assertNotIn("is graded on", first)  # a warning about a chapter's tests

        second = self.at_terminal(folder, "./workbook")
        self.assertNotIn("Setting", second)
        self.assertNotIn("Building", second)

        answer = folder / "exercises/ch01/first_launch.cu"
        right = (folder / "solutions/ch01/first_launch.cu").read_text("utf-8")
        answer.write_text(right)
        self.assertIn("1 of 1 passed", self.at_terminal(folder, "./workbook grade first_launch"))
        built = {path.parent.name for path in folder.glob("build/**/*_test.cpp.o")}
        self.assertEqual(built, {"ch01"})

        answer.write_text(right + "nonsense;\n")
        (task,) = json.loads((folder / ".vscode/tasks.json").read_text())["tasks"]
        words = " ".join([task["command"], *task["args"]])
        words = words.replace("${workspaceFolder}", str(folder)).replace("${file}", str(answer))
        output = self.at_terminal(folder, f"{words} | cat").replace("\r", "\n")
        problem = re.search(task["problemMatcher"]["pattern"]["regexp"], output, re.MULTILINE)
        self.assertTrue(answer.samefile(problem[1]))
        self.assertEqual(int(problem[2]), right.count("\n") + 1)
