"""Checks the answers by running the questions' programs on the simulator.

All the programs are compiled once, as one file. Those that should have no hazard run together. Each
of the others runs alone, because a hazard can stop the process.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any

from edition import ROOT, BookError, read

from exam.bank import Item
from exam.model import Hazard, Metric, Number, Program, Question, Value, tidy

HARNESS = Path(__file__).with_name("harness.cuh").relative_to(ROOT)


@dataclass
class Run:
    index: int  # in the compiled file
    item: Item
    question: Question
    program: Program

    def failure(self, what: str) -> BookError:
        where = f"question {self.item.name()}, in {self.item.chapter}.py"
        return BookError(f"{where}, fails its check: {what}\n\n{self.question.markdown()}")

    def compare(self, found: float) -> None:
        check, answer = self.program.check, self.question.answer
        if not isinstance(check, (Value, Metric)):
            return
        expected = check.expected
        if expected is None and isinstance(answer, Number):
            expected = answer.value
        if expected is None:
            raise self.failure("the answer is not a Number, so the check needs an expected value")
        # This allows for the rounding of floats, and of nothing else.
        if not isclose(found, expected, rel_tol=0 if found.is_integer() else 1e-4, abs_tol=1e-5):
            raise self.failure(f"it expects {expected:.10g}, but the simulator gives {found:.10g}")


def source_of(runs: list[Run]) -> str:
    """Variants that differ only in their host code share their kernels."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.item.chapter, run.item.template.make.__name__, run.program.device].append(run)
    lines, names = [f'#include "{HARNESS}"', "using namespace workbook;"], {}
    for (chapter, function, device), group in groups.items():
        namespace = f"{chapter}_{function}_{group[0].index}"
        lines += [f"namespace {namespace} {{", tidy(device)]
        for run in group:
            program, names[run.index] = run.program, f"{namespace}::run_{run.index}"
            value = program.check.expression if isinstance(program.check, Value) else "0"
            lines += [f"double run_{run.index}() {{", tidy(program.setup), tidy(program.host)]
            lines += ["CUDA_CHECK(cudaDeviceSynchronize());", f"return {value};", "}"]
        lines.append("}")
    table = ", ".join(names[run.index] for run in runs)
    lines.append(f"const ExamProgram programs[] = {{{table}}};")
    lines.append("int main(int argc, char** argv) { return run_programs(programs, argc, argv); }")
    return "\n".join(lines) + "\n"


class Simulator:
    def __init__(self, catalog: dict[str, Any], folder: Path, runs: list[Run]) -> None:
        launcher = Path(catalog["root"], "workbook")
        build = [str(launcher), "--build", "workbook-programs", "program_libraries"]
        if subprocess.run(build, check=False).returncode != 0:
            raise BookError("the simulator did not build, so the exam's answers cannot be checked")
        self.tool, self.folder = catalog["programs_tool"], folder
        (folder / "exam.cu").write_text(source_of(runs), encoding="utf-8")

    def start(self, command: list[str], runs: list[Run]) -> subprocess.CompletedProcess[str]:
        arguments = ["exam.cu", "-I", str(ROOT), "--seed", "1", "--"]
        return subprocess.run(
            [self.tool, *command, *arguments, *(str(run.index) for run in runs)],
            cwd=self.folder,
            env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "NO_COLOR": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def check_values(self, runs: list[Run]) -> None:
        result = self.start(["run"], runs)
        values = re.findall(r"(?m)^value (\S+)$", result.stdout)
        if result.returncode == 0 and len(values) == len(runs):
            for run, value in zip(runs, values):
                if isinstance(run.program.check, Value):
                    run.compare(float(value))
            return
        if runs and self.start(["run"], []).returncode == 0:  # it builds, so find the program
            if len(runs) == 1:
                raise runs[0].failure(f"it should run to its end with no hazard.\n{result.stderr}")
            self.check_values(runs[: len(runs) // 2])
            self.check_values(runs[len(runs) // 2 :])
        raise BookError(f"the code of the exam questions does not run.\n{result.stderr}")

    def check_metrics(self, runs: list[Run]) -> None:
        result = self.start(["profile", "--card", "H100", "--json", "profile.json"], runs)
        if result.returncode != 0:
            raise BookError(f"the exam questions cannot be profiled.\n{result.stderr}")
        launches = json.loads(read(self.folder / "profile.json"))["launches"]
        if len(launches) != len(runs):
            raise BookError("a question's program with a Metric must launch exactly one kernel")
        for run, launch in zip(runs, launches):
            name = run.program.check.name if isinstance(run.program.check, Metric) else ""
            if name not in launch["metrics"]:
                raise run.failure(f"its profile has no '{name}', only {list(launch['metrics'])}")
            run.compare(float(launch["metrics"][name]))

    def check_hazard(self, run: Run) -> None:
        topic = run.program.check.topic if isinstance(run.program.check, Hazard) else ""
        report = self.start(["run"], [run]).stderr
        if f"HAZARD ({topic}" not in report:
            raise run.failure(
                f"it expects '{topic}', but the simulator says:\n{report or 'nothing'}"
            )


def check_answers(items: list[Item], catalog: dict[str, Any], folder: Path) -> None:
    triples = [(i, q, program) for i in items for q in i.variants for program in q.programs()]
    runs = [Run(index, *triple) for index, triple in enumerate(triples)]
    if not runs:
        return
    simulator = Simulator(catalog, folder, runs)
    hazardous = [run for run in runs if isinstance(run.program.check, Hazard)]
    simulator.check_values([run for run in runs if not isinstance(run.program.check, Hazard)])
    if measured := [run for run in runs if isinstance(run.program.check, Metric)]:
        simulator.check_metrics(measured)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(simulator.check_hazard, hazardous))
