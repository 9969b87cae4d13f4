"""Histograms, scans, compaction and look-back."""

from random import Random

from exam.hardware import ceil_div
from exam.model import Hazard, Metric, Number, Program, Question, Value, Written, one_of, question


def histogram(clear: str, update: str, complete: str, merge: str) -> str:
    return f"""
        __global__ void count(const int* in, int* bins, int n) {{
          __shared__ int own[64];
          const int t = threadIdx.x;
          if (t < 64) own[t] = 0;
          {clear}
          const int step = gridDim.x * blockDim.x;
          for (int i = blockIdx.x * blockDim.x + t; i < n; i += step) {{
            {update}
          }}
          {complete}
          {merge}
        }}"""


BARRIER = "__syncthreads();"
UPDATE = "atomicAdd(&own[in[i]], 1);"
MERGE = "if (t < 64 && own[t] != 0) atomicAdd(&bins[t], own[t]);"


def histogram_arrays(n: int, period: int) -> str:
    return f"Array<int> in({n}), bins(64); for (int i = 0; i < {n}; ++i) in[i] = i % {period};"


@question("Global atomics after privatization")
def merge_atomics(draw: Random) -> Question:
    period, used, idle = draw.randint(11, 50), draw.randint(3, 7), draw.randint(1, 3)
    left = draw.randint(2, period - 3)
    n = 128 * used + left
    return Question(
        f"`in[i]` is `i % {period}`. How many atomics on global memory does this launch make?",
        Number(used * period + left),
        f"""The first {used} blocks each see all {period} values. The next has only {left} elements, and the
        rest have none. A block makes an atomic only for a bin that is not empty.""",
        Program(
            histogram(BARRIER, UPDATE, BARRIER, MERGE),
            f"count<<<{used + 1 + idle}, 128>>>(in, bins, {n});",
            histogram_arrays(n, period),
            Metric("Global Atomics"),
        ),
    )


@question("Finding the race in a histogram")
def histogram_race(draw: Random) -> Question:
    fault, blocks = draw.choice(["", "clear", "update", "complete", "merge"]), draw.randint(2, 4)
    n = draw.randrange(700, 1000, 50)
    options = {
        "": "There is no race.",
        "clear": "Clearing a private bin races with counting in it.",
        "update": "Two threads race when they count in the same private bin.",
        "complete": "Reading a private bin for the merge races with counting in it.",
        "merge": "Two blocks race when they merge into the same global bin.",
    }
    explanations = {
        "": "Barriers separate the three stages, and both kinds of update are atomic.",
        "clear": "No barrier follows the clearing.",
        "update": "The bins are private to the block, but its threads share them. `++` is not atomic.",
        "complete": "No barrier comes before the merge.",
        "merge": "Every block adds to `bins` with a plain `+=`.",
    }
    return Question(
        "`in` holds values from 0 to 63, and `bins` has been cleared. Where is the race, if any?",
        one_of(options, fault),
        explanations[fault],
        Program(
            histogram(
                "" if fault == "clear" else BARRIER,
                "++own[in[i]];" if fault == "update" else UPDATE,
                "" if fault == "complete" else BARRIER,
                "if (t < 64) bins[t] += own[t];" if fault == "merge" else MERGE,
            ),
            f"count<<<{blocks}, 128>>>(in, bins, {n});",
            histogram_arrays(n, 37),
            Hazard("race") if fault else Value("bins.sum()", n),
        ),
    )


@question("A scan that is stopped early")
def partial_scan(draw: Random) -> Question:
    values, limit = [draw.randint(1, 9) for _ in range(12)], draw.choice([4, 8])
    i = draw.randint(limit, 11)
    covered = values[i - limit + 1 : i + 1]
    return Question(
        f"`a` holds {', '.join(map(str, values))}. What is `a[{i}]` after this launch?",
        Number(sum(covered)),
        f"""The last gap is {limit // 2}, so an element covers {limit} inputs, which end at its own:
        {" + ".join(map(str, covered))}.""",
        Program(
            """
            __global__ void scan(int* a, int limit) {
              const int t = threadIdx.x;
              for (int gap = 1; gap < limit; gap *= 2) {
                const int earlier = t >= gap ? a[t - gap] : 0;
                __syncthreads();
                a[t] += earlier;
                __syncthreads();
              }
            }""",
            f"scan<<<1, 12>>>(a, {limit});",
            f"Array<int> a{{{', '.join(map(str, values))}}};",
            Value(f"a[{i}]"),
        ),
    )


@question("A warp's scan with no guard")
def unguarded_scan(draw: Random) -> Question:
    first, lane = draw.randint(2, 9), draw.randint(1, 3)
    values = [first + k for k in range(4)]
    history = []
    for gap in (1, 2, 4):
        values = [values[k] + values[k - gap if k >= gap else k] for k in range(4)]
        history.append(str(values[lane]))
    return Question(
        f"This kernel is meant to scan groups of lanes. What does it store in `out[{lane}]`?",
        Number(values[lane]),
        f"""A lane below `gap` gets its own value back, and so doubles it. Lane {lane} has
        {", then ".join(history)}.""",
        Program(
            """
            __global__ void scan(int* out, int first) {
              int mine = first + threadIdx.x;
              for (int gap = 1; gap < 8; gap *= 2) {
                mine += __shfl_up_sync(0xffffffff, mine, gap);
              }
              out[threadIdx.x] = mine;
            }""",
            f"scan<<<1, 32>>>(out, {first});",
            "Array<int> out(32);",
            Value(f"out[{lane}]"),
        ),
    )


@question("Ranks from a vote")
def ballot(draw: Random) -> Question:
    period, below, place = draw.randint(4, 7), draw.randint(2, 3), draw.randint(4, 9)
    kept = [lane for lane in range(32) if lane % period < below]
    return Question(
        f"What is `out[{place}]` after this launch?",
        Number(kept[place]),
        f"""The kept lanes are stored in order: {", ".join(map(str, kept[: place + 1]))} and so on.""",
        Program(
            """
            __global__ void gather(int* out, int period, int below) {
              const int lane = threadIdx.x;
              const bool keep = lane % period < below;
              const unsigned votes = __ballot_sync(0xffffffff, keep);
              if (keep) out[__popc(votes & ((1u << lane) - 1))] = lane;
            }""",
            f"gather<<<1, 32>>>(out, {period}, {below});",
            "Array<int> out(32);",
            Value(f"out[{place}]"),
        ),
    )


@question("The launches of a long scan")
def levels(draw: Random) -> Question:
    tile, n = draw.choice([128, 256, 1024]), draw.choice([50, 900, 3000, 70_000, 400_000]) * 1000
    sizes = [n]
    while sizes[-1] > tile:
        sizes.append(ceil_div(sizes[-1], tile))
    return Question(
        f"""A block can scan a tile of {tile} elements. An array that fits in one tile takes one launch. For
        a longer one, a launch reduces each tile, the totals are scanned by this same method, and a launch
        scans each tile. How many launches does an array of {n:,} elements take?""",
        Number(2 * len(sizes) - 1),
        f"""The levels have {"; ".join(f"{size:,}" for size in sizes)} elements. The last takes one launch,
        and each of the others takes two.""",
    )


@question("Following a look-back")
def look_back(draw: Random) -> Question:
    totals = [draw.randint(2, 19) for _ in range(7)]
    running = {0, draw.randint(1, 2), draw.randint(2, 4)}
    rows = [
        f"| {tile} | running total | {sum(totals[: tile + 1])} |"
        if tile in running
        else f"| {tile} | own total | {totals[tile]} |"
        for tile in range(6)
    ]
    stop = max(running)
    return Question(
        f"In a scan with decoupled look-back, the elements of tile 6 add up to {totals[6]}. The earlier "
        "tiles have published these statuses. What running total does tile 6 publish?\n\n"
        "| Tile | State | Value |\n|---|---|---|\n" + "\n".join(rows),
        Number(sum(totals)),
        f"""It walks back to tile {stop}, the nearest running total, and stops there. With its own total,
        that is {" + ".join(map(str, [*totals[:stop:-1], sum(totals[: stop + 1])]))}.""",
    )


@question("Blocks that wait for each other", points=4)
def waiting(draw: Random) -> Question:
    resident, blocks = draw.choice([48, 96, 264]), draw.choice([2000, 5000])
    return Question(
        f"""A kernel has {blocks:,} blocks, and the card holds {resident} at once. Each block draws a ticket
        `k` from an atomic counter. Say whether each of these designs can deadlock, and why.

        1. A block waits for a value from the block with ticket `k - 1`, unless `k` is 0.
        2. A block waits for a value from the block whose `blockIdx.x` is one lower, unless its own is 0.
        3. Each block adds 1 to a second counter, and then waits until that counter is {blocks:,}.
        4. Each block adds 1 to a second counter. The block that brings it to {blocks:,} does a last step.""",
        Written(),
        f"""One point each, with the reason.

        1. No. Every lower ticket belongs to a block that has started, and ticket 0 waits for nothing.
        2. It can. CUDA promises no order, so the card may fill with blocks whose predecessors have not started.
        3. It always does. The first {resident} blocks never end, so no other block can start.
        4. No. No block waits.""",
    )
