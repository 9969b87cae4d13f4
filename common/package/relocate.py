"""relocate.py BUILD FILES: adds the built grader to the students' files, with a catalog for any machine.

In that catalog, @FILES@ stands for the folder, and @LIBRARIES@ for one in which the installed
program links the shared libraries and the toolkit's.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

OF_THE_MACHINE = ["cxx", "nm", "objdump", "objcopy", "addr2line", "nvcc", "architectures"]
OF_THE_MACHINE += ["cuda_include", "cuda_libraries"]


class Relocation:
    def __init__(self, build: Path, files: Path, catalog: dict[str, Any]) -> None:
        self.build, self.files = build, files
        self.toolkit = Path(catalog["cuda_libraries"])
        self.objdump, self.objcopy = catalog["objdump"], catalog["objcopy"]

    def copy(self, source: Path, name: Path) -> str:
        target = self.files / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
            if not source.suffix:  # a program, whose symbols are a third of its size
                subprocess.run([self.objcopy, "--strip-all", target], check=True)
        return f"@FILES@/{name}"

    def of_word(self, word: str) -> str:
        path = Path(word)
        if word.startswith("-Wl,-rpath,"):
            return "-Wl,-rpath,@LIBRARIES@"
        if not path.is_absolute():
            return word
        if path.parent == self.toolkit or path.name.startswith("libopenblas"):
            return f"@LIBRARIES@/{path.name}"
        if ".so" in path.suffixes:  # it needs the name by which programs ask for it
            headers = subprocess.check_output([self.objdump, "-p", path], text=True)
            return self.copy(path, Path("lib", re.findall(r"SONAME +(\S+)", headers)[0]))
        if self.build in path.parents:
            return self.copy(path, "build" / path.resolve().relative_to(self.build))
        return self.copy(path, Path("lib", path.name))

    def of(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: self.of(own) for key, own in value.items() if not key.startswith("hidden_")
            }
        if isinstance(value, str):
            return ";".join(map(self.of_word, value.split(";")))
        return value


def main() -> None:
    build, files = (Path(argument).resolve() for argument in sys.argv[1:])
    catalog = json.loads((build / "catalog.json").read_text("utf-8"))
    relocation = Relocation(build, files, catalog)
    exercises = [
        own for own in catalog["exercises"] if (files / "chapters" / own["chapter"]).is_dir()
    ]
    for key in [*OF_THE_MACHINE, "root", "exercises", "left_out"]:
        del catalog[key]
    catalog = relocation.of(catalog) | {"root": "@FILES@", "build": "@FILES@/build", "left_out": {}}
    catalog["exercises"] = [own | {"judges": relocation.of(own["judges"])} for own in exercises]
    for name in ("workbook", "workbook-lab"):
        if (build / name).exists():
            relocation.of_word(str(build / name))
    (files / "build/catalog.json").write_text(json.dumps(catalog, indent=1), "utf-8")
    for link in [path for path in files.rglob("*") if path.is_symlink()]:  # a wheel can have none
        link.unlink()


if __name__ == "__main__":
    main()
