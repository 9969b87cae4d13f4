"""Compares the profiler's estimates with a card's measured times. See README.md."""

import argparse
import csv
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RESULTS = HERE.parents[2] / "book/results/profile"
JUDGING = ["judging_memory", "judging_arithmetic"]

# Nsight Compute's units. One that is busy for less than 40% of the time is not what limits a kernel.
LEAST_BUSY = 40
METRICS = {"DRAM": "gpu__dram_", "L2": "lts__throughput", "L1": "l1tex__", "SM": "sm__"}
UNITS = {"dram": "DRAM", "l2": "L2", "l1": "L1", "shared-memory": "L1"} | dict.fromkeys(
    ["instructions", "doubles", "special-functions", "tensor-cores"], "SM"
)

# The profiler's name for each change that a pair makes.
CHANGES = {
    "wide loads": "wide-loads",
    "coalescing": "coalescing",
    "padding": "padding",
    "shared in place of constant memory": "shared-table",
    "registers in place of local memory": "registers",
    "fusion": "fusion",
    "tiling in shared memory": "shared-tile",
    "tiling in registers": "register-tile",
    "tensor cores": "tensor-cores",
    "shuffles in place of atomics": "fewer-atomics",
    "private bins": "private-bins",
    "more blocks": "more-blocks",
    "larger blocks": "larger-blocks",
    "fewer registers": "fewer-registers",
    "less shared memory": "less-shared-memory",
    "more loads in flight": "loads-in-flight",
    "less divergence": "less-divergence",
    "float in place of double": "floats",
    "fast intrinsics": "intrinsics",
    "division by a constant": "no-division",
}


def read_table(file):
    return list(csv.DictReader(line for line in file.read_text().splitlines() if line[0] != "#"))


def busiest_unit(launch):
    shares = [
        (float(value), unit)
        for name, value in launch.items()
        for unit, prefix in METRICS.items()
        if name.startswith(prefix) and name.endswith(".avg.pct_of_peak_sustained_elapsed")
    ]
    share, unit = max(shares)
    return unit if share >= LEAST_BUSY else "none"


def read_measurements(folder, name):
    rows = [
        {"kernel": kernel, "measured_seconds": seconds, "busiest_unit": ""}
        for kernel, seconds in csv.reader((folder / f"{name}.csv").read_text().splitlines())
    ]
    if (counters := folder / f"{name}.ncu.csv").exists():
        _units, *launches = read_table(counters)
        for row, launch in zip(rows, launches, strict=True):
            row["busiest_unit"] = busiest_unit(launch)
    return rows


def profile(workbook, card, name):
    with tempfile.NamedTemporaryFile() as report:
        options = ["--sample", "--warm", "--card", card, "--json", report.name]
        if name.startswith("hopper"):
            options.append("-arch=sm_90a")
        subprocess.run(
            [workbook, "profile", HERE / f"{name}.cu", *options],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return json.loads(Path(report.name).read_text())["launches"]


def ratio(row):
    return float(row["estimated_seconds"]) / float(row["measured_seconds"])


def error(row):
    return max(ratio(row), 1 / ratio(row))


def simple_scores(rows):
    """For each target: whether each case meets it, and the share that should."""
    by_time = sorted(rows, key=lambda row: float(row["measured_seconds"]))
    return {
        "within a factor of two": ([error(row) <= 2 for row in rows], 0.95),
        "streaming, within 25%": (
            [abs(ratio(row) - 1) <= 0.25 for row in rows if row["kernel"].startswith("streaming")],
            1,
        ),
        "pairs in the right order": (
            [
                float(quick["estimated_seconds"]) < float(slow["estimated_seconds"])
                for quick, slow in itertools.combinations(by_time, 2)
                if float(slow["measured_seconds"]) >= 2 * float(quick["measured_seconds"])
            ],
            0.95,
        ),
        "limit agrees": (
            [
                UNITS.get(row["limit"], "none") == row["busiest_unit"]
                for row in rows
                if row["busiest_unit"]
            ],
            0.8,
        ),
    }


def harder_scores(rows):
    return {
        "within 1.5 times": ([error(row) <= 1.5 for row in rows], 0.8),
        "within 2.5 times": ([error(row) <= 2.5 for row in rows], 1 - 1.5 / len(rows)),
    }


def hopper_scores(rows):
    return {"within a factor of two": ([error(row) <= 2 for row in rows], 1)}


def advice_scores(rows):
    firsts = {row["pair"]: row for row in reversed(rows)}.values()
    return {"first advice": ([row["advice"] == CHANGES[row["change"]] for row in firsts], 0.75)}


SCORES = {
    "simple": simple_scores,
    "tuning": harder_scores,
    "unseen": harder_scores,
    "pairs": advice_scores,
    "hopper": hopper_scores,
}


def publish(name, rows):
    with (RESULTS / f"{name}.csv").open("w") as file:
        writer = csv.DictWriter(file, rows[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    subprocess.run(["gnuplot", "-c", HERE / "scatter.gnuplot", name], check=True, cwd=RESULTS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbook", help="the program, such as build/workbook")
    parser.add_argument("card")
    parser.add_argument("table", choices=SCORES)
    parser.add_argument("--measured", type=Path, help="a folder from measure.sh, for `simple`")
    parser.add_argument("--publish", action="store_true", help="rewrite the book's table and plot")
    options = parser.parse_args()
    names = JUDGING
    if options.table != "simple":
        rows = read_table(HERE / f"{options.card}_{options.table}.csv")
        names = list(dict.fromkeys(row.pop("set") for row in rows))
    elif options.measured:
        rows = [row for name in names for row in read_measurements(options.measured, name)]
    else:
        rows = read_table(RESULTS / f"{options.card}.csv")

    launches = [
        launch for name in names for launch in profile(options.workbook, options.card, name)
    ]
    for row, launch in zip(rows, launches, strict=True):
        row.update(
            estimated_seconds=f"{launch['estimated_seconds']:.4g}", limit=launch["limit_kind"]
        )
        remark = row.get("busiest_unit", "")
        if options.table == "pairs":
            row["advice"] = next((advice["change"] for advice in launch["advice"]), "")
            remark = f"{row['version']:8}{row['advice']}"
        print(f"{row.get('kernel') or row['pair']:40}{ratio(row):6.2f}  {row['limit']:18}{remark}")
    print(f"median error: {statistics.median(map(error, rows)) - 1:.0%}")
    misses = 0
    for target, (outcomes, share) in SCORES[options.table](rows).items():
        print(f"{target}: {sum(outcomes)} of {len(outcomes)}")
        misses += sum(outcomes) < share * len(outcomes)
    if options.publish:
        publish(options.card + ("" if options.table == "simple" else f"_{options.table}"), rows)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
