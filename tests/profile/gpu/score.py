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
        _units, *launches = csv.DictReader(counters.read_text().splitlines())
        for row, launch in zip(rows, launches, strict=True):
            row["busiest_unit"] = busiest_unit(launch)
    return rows


def profile(workbook, card, name):
    with tempfile.NamedTemporaryFile() as report:
        options = ["--sample", "--card", card, "--json", report.name]
        subprocess.run(
            [workbook, "profile", HERE / f"{name}.cu", *options],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return json.loads(Path(report.name).read_text())["launches"]


def ratio(row):
    return float(row["estimated_seconds"]) / float(row["measured_seconds"])


def scores(rows):
    """For each target: whether each case meets it, and the share that should."""
    by_time = sorted(rows, key=lambda row: float(row["measured_seconds"]))
    return {
        "within a factor of two": ([0.5 <= ratio(row) <= 2 for row in rows], 0.85),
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


def publish(card, rows):
    with (RESULTS / f"{card}.csv").open("w") as file:
        writer = csv.DictWriter(file, rows[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    subprocess.run(["gnuplot", "-c", HERE / "scatter.gnuplot", card], check=True, cwd=RESULTS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbook", help="the program, such as build/workbook")
    parser.add_argument("card")
    parser.add_argument(
        "--measured", type=Path, help="a folder from measure.sh; by default the published times"
    )
    parser.add_argument("--tuning", action="store_true", help="use the tuning set of --measured")
    parser.add_argument("--publish", action="store_true", help="rewrite the book's table and plot")
    options = parser.parse_args()
    names = ["tuning"] if options.tuning else JUDGING
    if options.measured:
        rows = [row for name in names for row in read_measurements(options.measured, name)]
    else:
        rows = list(csv.DictReader((RESULTS / f"{options.card}.csv").read_text().splitlines()))

    launches = [
        launch for name in names for launch in profile(options.workbook, options.card, name)
    ]
    for row, launch in zip(rows, launches, strict=True):
        row.update(
            estimated_seconds=f"{launch['estimated_seconds']:.4g}", limit=launch["limit_kind"]
        )
        print(f"{row['kernel']:34}{ratio(row):6.2f}  {row['limit']:18}{row['busiest_unit']}")
    print(
        f"median error: {statistics.median(max(ratio(row), 1 / ratio(row)) for row in rows) - 1:.0%}"
    )
    misses = 0
    for target, (outcomes, share) in scores(rows).items():
        print(f"{target}: {sum(outcomes)} of {len(outcomes)}")
        misses += sum(outcomes) < share * len(outcomes)
    if options.publish:
        publish(options.card, rows)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
