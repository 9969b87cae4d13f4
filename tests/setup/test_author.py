"""An instructor adds an exercise, and makes mistakes in declaring it."""

import json
import shutil

from machines import BUILD, CATALOG, ROOT, Machine, run


class Author(Machine):
    def setUp(self):
        """A workbook with no chapters, whose program is the real build's."""
        super().setUp()
        self.root = self.home / "workbook"
        self.build = self.root / "build"
        for folder in ("common", "book"):
            shutil.copytree(ROOT / folder, self.root / folder, symlinks=True)
        for folder in ("build", "chapters", "tests"):
            (self.root / folder).mkdir()
        for file in ("CMakeLists.txt", "chapters/.clang-format"):
            shutil.copy(ROOT / file, self.root / file)
        (self.root / "tests/CMakeLists.txt").touch()
        self.program = self.home / "workbook-program/workbook"
        self.program.parent.mkdir()
        shutil.copy(BUILD / "workbook", self.program)
        self.use([])

    def use(self, exercises):
        catalog = CATALOG | {"root": str(self.root), "exercises": exercises}
        self.program.with_name("catalog.json").write_text(json.dumps(catalog))

    def configure(self):
        compilers = [
            f"-DCMAKE_CXX_COMPILER={CATALOG['cxx']}",
            f"-DCMAKE_CUDA_COMPILER={CATALOG['nvcc']}",
        ]
        return " ".join(run("cmake", "-S", self.root, "-B", self.build, *compilers).stdout.split())

    def compile(self, ending):
        for step in json.loads((self.build / "compile_commands.json").read_text()):
            if step["file"].endswith(ending):
                self.succeeds("sh", "-c", step["command"] + " -Werror -O0", cwd=step["directory"])

    def build_first_judge(self):
        """Takes the build's own steps, but with the real build's libraries. Returns the exercises."""
        exercises = json.loads((self.build / "catalog.json").read_text())["exercises"]
        judges = exercises[0]["judges"]
        judges["runner"] = CATALOG["exercises"][0]["judges"]["runner"]
        tests = judges["test_objects"].strip(";")
        self.compile("twice_test.cpp")
        functions = self.build / "judges/ch50_functions.cpp"
        settings = ["-DNM=nm", f"-DOBJECTS={tests}", f"-DOUTPUT={functions}"]
        contract = f"-DCONTRACT={self.root}/chapters/ch50/contract.hpp"
        self.succeeds("cmake", *settings, contract, "-P", ROOT / "common/cmake/ListFunctions.cmake")
        self.compile(functions.name)
        objects = [tests, judges["receivers"].replace("receivers", "senders")]
        libraries = CATALOG["simulator_libraries"].split(";")
        self.succeeds(CATALOG["cxx"], "-pie", "-o", judges["on_simulator"], *objects, *libraries)
        return exercises

    def test_a_new_exercise_works_and_its_mistakes_are_named(self):
        for name in ("twice", "again"):
            self.succeeds(self.program, "new", "ch50", name)
        self.assertNotIn("CMake Warning at common", self.configure())
        self.use(self.build_first_judge())
        self.succeeds(self.program, "grade", "twice", "--from", self.root / "solutions")
        self.assertIn("not started", run(self.program, "grade", "again").stdout)
        self.assertIn("hint 1 of 3", self.succeeds(self.program, "hint", "again"))

        for file, change, complaint in [
            ("tests/ch50/again_test.cpp", (".timed", ".profiled"), "has no test tagged [speed]"),
            ("chapters/ch50/CMakeLists.txt", (" technique", ""), "its CHECKS lack technique"),
            ("chapters/ch50/CMakeLists.txt", ("(again", "(twice"), "does not declare again"),
            ("chapters/ch50/CMakeLists.txt", ("(twice", "(twise"), "twise_test.cpp is missing"),
        ]:
            (self.root / file).write_text((self.root / file).read_text().replace(*change))
            self.assertIn(complaint, self.configure())

    def test_a_broken_draft_is_left_out_and_the_rest_stays(self):
        self.succeeds(self.program, "new", "ch50", "twice")
        (self.root / "chapters/ch11").mkdir()
        (self.root / "chapters/ch11/CMakeLists.txt").write_text("workbook_exercise(unfinished")
        self.assertIn("chapters/ch11 is left out", self.configure())
        catalog = json.loads((self.build / "catalog.json").read_text())
        self.assertEqual([exercise["name"] for exercise in catalog["exercises"]], ["twice"])
        self.assertEqual(list(catalog["left_out"]), ["ch11"])

    def test_nothing_is_overwritten_and_bad_names_are_refused(self):
        mine = self.root / "exercises/ch50/mine.cu"
        mine.parent.mkdir(parents=True)
        mine.write_text("work")
        for chapter, name, cause in [
            ("ch50", "mine", "exists already"),
            ("ten", "sum", "such as ch50"),
            ("ch50", "../sum", "such as prefix_sum"),
            ("ch50", "double", "means something else"),
            ("ch50", "ceil_div", "means something else"),
        ]:
            result = run(self.program, "new", chapter, name)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stdout)
        self.assertEqual(mine.read_text(), "work")
        self.assertFalse((self.root / "chapters/ch50").exists())
