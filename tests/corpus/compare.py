"""compare.py BEFORE AFTER: lists the cases whose verdicts differ between two folders of verdicts."""

import json
import sys
from pathlib import Path


def verdict(file: Path) -> tuple[object, ...]:
    result = json.loads(file.read_text())
    checks = [
        (
            check["kind"],
            check["on"],
            check["status"],
            check.get("topic"),
            [at["line"] for at in check.get("locations", [])],
        )
        for check in result["checks"]
    ]
    return result["status"], result["points"], checks


before, after = (Path(folder) for folder in sys.argv[1:])
shared = sorted(file.name for file in before.iterdir() if (after / file.name).exists())
changed = [name for name in shared if verdict(before / name) != verdict(after / name)]
for name in changed:
    print(name, verdict(before / name), verdict(after / name), sep="\n  ")
print(f"{len(changed)} of {len(shared)} verdicts differ.")
sys.exit(1 if changed or not shared else 0)
