"""Stands in for sbatch. It gives each job the stored result for its answer, or else the first."""

import json
import sys
from pathlib import Path

stored = json.loads(Path(sys.argv[1]).read_bytes())
grades = Path.cwd().parent
(grades / "results").mkdir(exist_ok=True)
for job in json.loads(Path("plan.json").read_bytes())["plan"]["jobs"]:
    marks = {}
    for name in job["exercises"]:
        (answer,) = (grades / "answers" / job["student"]).glob(f"exercises/*/{name}.cu")
        mark = stored[name].get(answer.read_text("utf-8"), next(iter(stored[name].values())))
        marks[name] = mark | {"fingerprint": job["fingerprint"] + job["tests"][name]}
    result = json.dumps({"format": 1, "exercises": marks})
    (grades / "results" / f"{job['student']}.json").write_text(result, "utf-8")
