"""Profiles, fusion, the softmax and pipelines."""

from math import exp
from random import Random

from exam.model import (
    Choice,
    Hazard,
    Metric,
    Number,
    Program,
    Question,
    Value,
    Written,
    about,
    one_of,
    question,
)


@question("What fusion saves")
def fusion(draw: Random) -> Question:
    steps, apart, fused = draw.choice(
        [
            ("`t = a * b`, `u = t + c` and `out = max(u, 0)`", 8, 4),
            ("`t = a - b`, `u = t * t` and `out = u + a`", 8, 3),
            ("`t = exp(a)`, `u = t + 1`, `v = t / u` and `out = v * b`", 10, 3),
            ("`t = a + b` and `out = t * c`", 6, 4),
        ]
    )
    time = draw.choice([12, 18, 30, 42])
    return Question(
        f"""A library computes {steps}, with one kernel for each, in {time} ms in all. Every name is an array
        of floats of the same length, far larger than the cache. Only `out` is needed afterwards. If every
        kernel runs at the speed of memory, how many ms does one fused kernel take?""",
        about(time * fused / apart),
        f"""The separate kernels read or write a whole array {apart} times. The fused kernel reads each input
        once and writes `out`, which is {fused} times.""",
    )


@question("Teams within a warp")
def teams(draw: Random) -> Question:
    gaps, lane = sorted(draw.sample([1, 2, 4, 8, 16], 2), reverse=True), draw.randint(5, 30)
    team = sorted([lane, lane ^ gaps[0], lane ^ gaps[1], lane ^ gaps[0] ^ gaps[1]])
    return Question(
        f"What is `out[{lane}]` after this launch?",
        Number(sum(team)),
        f"""It is the sum over the lanes whose numbers differ from {lane} only in those two bits:
        {" + ".join(map(str, team))}.""",
        Program(
            """
            __global__ void exchange(int* out, int a, int b) {
              int mine = threadIdx.x;
              mine += __shfl_xor_sync(0xffffffff, mine, a);
              mine += __shfl_xor_sync(0xffffffff, mine, b);
              out[threadIdx.x] = mine;
            }""",
            f"exchange<<<1, 32>>>(out, {gaps[0]}, {gaps[1]});",
            "Array<int> out(32);",
            Value(f"out[{lane}]"),
        ),
    )


@question("Merging two parts of a softmax")
def merge(draw: Random) -> Question:
    low, gap = draw.randint(100, 900), draw.randint(1, 2)
    lower, upper = draw.randint(3, 9), draw.randint(2, 5)
    total = upper + lower * exp(-gap)
    return Question(
        f"""Two threads share a row of a softmax. Each has the largest score *m* of its part, and the sum *s*
        of exp(*x* − *m*) over its part. One has *m* = {low} and *s* = {lower}. The other has
        *m* = {low + gap} and *s* = {upper}. What probability does a score of {low} get? Use *e* = 2.718.""",
        about(exp(-gap) / total),
        f"""Convert to the larger *m*. The row's sum is {upper} + {lower} × exp(−{gap}) = {total:.4g}, and the
        score's own term is exp(−{gap}).""",
        hidden=[
            Program(
                """
                __global__ void direct(double* out, double low, int lower, double high, int upper) {
                  *out = exp(low / 2) / (lower * exp(low / 2) + upper * exp(high - low / 2));
                }""",
                f"direct<<<1, 1>>>(out, {low}, {lower}, {low + gap}, {upper});",
                "Array<double> out(1);",
                Value("out[0]"),
            )
        ],
    )


@question("Where the maximum starts")
def start_of_maximum(draw: Random) -> Question:
    size = draw.randrange(200, 900, 50)
    start = draw.choice(["0", "FLT_MIN", "-FLT_MAX", "-INFINITY"])
    score = draw.choice([-size, -size, size])
    row = draw.choice([[str(score)] * 4, [str(score)] * 2 + ["-INFINITY"] * 2])
    is_nan = score < 0 and not start.startswith("-")
    right = "NaN" if is_nan else f"{1 / row.count(row[0]):g}"
    values = ", ".join(row)
    return Question(
        f"`x` holds `{{{values}}}`. What does this launch store in `*out`?",
        one_of({option: option for option in ("0", "0.25", "0.5", "1", "NaN")}, right),
        f"`largest` stays at {start}, so every `expf` gives 0. The result is 0 / 0."
        if is_nan
        else f"`largest` becomes {score}. Each such score adds 1 to the sum, and a masked one adds 0.",
        Program(
            """
            __global__ void first_share(const float* x, float* out, float start) {
              float largest = start;
              for (int c = 0; c < 4; ++c) largest = fmaxf(largest, x[c]);
              float sum = 0;
              for (int c = 0; c < 4; ++c) sum += expf(x[c] - largest);
              *out = expf(x[0] - largest) / sum;
            }""",
            f"first_share<<<1, 1>>>(x, out, {start});",
            f"Array<float> x{{{values}}}, out(1);",
            Value("std::isnan(out[0])", 1) if is_nan else Value("out[0]", float(right)),
        ),
    )


@question("The time of a pipeline")
def pipeline(draw: Random) -> Question:
    stages, pieces = draw.sample([8, 12, 20, 24, 36], 3), draw.choice([4, 8])
    slowest = max(stages)
    return Question(
        f"""Copying an array in takes {stages[0]} ms, its kernel takes {stages[1]} ms, and copying it out takes
        {stages[2]} ms. The array is cut into {pieces} equal pieces, each on its own stream. The card can do
        one copy in, one kernel and one copy out at the same time, each at full speed. Calls cost nothing.
        How many ms does the whole job take?""",
        about((sum(stages) + (pieces - 1) * slowest) / pieces),
        f"""The first piece takes {sum(stages) / pieces:g} ms for its three stages. After it, one of the other
        {pieces - 1} finishes every {slowest / pieces:g} ms, which is the time of the slowest stage.""",
    )


@question("Who owns a buffer?")
def buffers(draw: Random) -> Question:
    streams, count = draw.choice([(2, 3), (2, 4), (2, 5), (3, 2), (3, 4), (3, 6), (4, 2), (4, 6)])
    pairs = {gap: f"Pieces 0 and {gap} race." for gap in (1, streams, count)}
    races = count % streams != 0
    return Question(
        "The streams are non-blocking. Which statement about these launches is true?",
        one_of({0: "No two pieces race.", **pairs}, count if races else 0),
        f"""Pieces share a buffer when their numbers differ by a multiple of {count}. Pieces 0 and {count} are
        {"on different streams, so nothing orders them" if races else "on one stream, as are all such pairs"}.""",
        Program(
            "__global__ void work(int* buffer) { buffer[threadIdx.x] += 1; }",
            f"""
            for (int piece = 0; piece < 12; ++piece) {{
              work<<<1, 32, 0, streams[piece % {streams}]>>>(buffers + 32 * (piece % {count}));
            }}""",
            f"Array<int> buffers({32 * count}); Stream streams[{streams}];",
            Hazard("race-between-streams") if races else None,
        ),
    )


@question("The last wave")
def waves(draw: Random) -> Question:
    size = draw.choice([576, 640, 768, 896])
    wave = 132 * (2048 // size)
    last = draw.randint(10, 90)
    return Question(
        f"""A card has 132 multiprocessors, and each holds 2,048 threads. No other limit applies. A kernel has
        {wave + last} blocks of {size} threads. Every block takes 40 µs, however many others are running. By
        how many blocks could the grid grow before the kernel takes longer?""",
        Number(wave - last),
        f"""A multiprocessor holds {2048 // size} whole blocks, so a wave is {wave}. The second wave has only
        {last} blocks, and takes as long as a full one.""",
        hidden=[
            Program(
                "__global__ void touch(int* out) { if (threadIdx.x == 0) out[blockIdx.x] = 1; }",
                f"touch<<<{2 * wave}, {size}>>>(out);",
                f"Array<int> out({2 * wave});",
                Metric("Waves Per SM", 2),
            )
        ],
    )


@question("Reading a profile")
def diagnosis(draw: Random) -> Question:
    low, high = draw.randint(6, 18), draw.randint(86, 93)
    occupancy = draw.choice([25, 38, 50])
    # The figures are DRAM, L2, compute, sectors per request, active threads and waves.
    cases = {
        "Fuse it with the next kernel, so that fewer bytes are moved.": (
            (high, 55, low, 4, 32, 40),
            "DRAM is busy with useful bytes, so only moving fewer of them helps.",
        ),
        "Let neighbouring lanes touch neighbouring elements.": (
            (low + 5, high, 4, 32, 32, 40),
            "L2 is the busiest part, and it serves 32 sectors where 4 would do.",
        ),
        "Divide the work among more blocks.": (
            (low, low - 2, 5, 4, 32, 0.1),
            "No part is busy, and the grid fills a tenth of the card.",
        ),
        "Give each row fewer lanes, so that a warp takes several rows.": (
            (low, low - 2, high, 1, 5, 40),
            "Instructions are the limit, and most lanes of each are idle.",
        ),
    }
    right = draw.choice(list(cases))
    (dram, l2, compute, sectors, active, wave_count), reason = cases[right]
    return Question(
        f"""A kernel works on the rows of a matrix of floats, with 4-byte accesses. This is its profile. Which
        change is likely to gain the most?

        | Figure | Value |
        |---|---|
        | DRAM throughput | {dram}% |
        | L2 cache throughput | {l2}% |
        | Compute throughput | {compute}% |
        | Sectors per request | {sectors} |
        | Active threads per warp | {active} |
        | Theoretical occupancy | {occupancy}% |
        | Waves | {wave_count} |""",
        Choice(right, [*(other for other in cases if other != right), "Use fewer registers."]),
        reason,
    )


@question("A pipeline that does not overlap", points=4)
def no_overlap(draw: Random) -> Question:
    streams = draw.randint(3, 4)
    return Question(
        f"""This loop gives the right result, but no copy ever overlaps a kernel. `host` is the data of a
        `std::vector`. The {streams} streams come from `cudaStreamCreate`, and each has its own buffer. Give
        three separate causes, with a fix for each. After your fixes, what must the host do before it reads
        the result?""",
        Written(),
        """One point each.

        - The memory is pageable, so a copy makes the host wait. Use pinned memory.
        - The kernel is on the default stream, which takes turns with all blocking streams. Use `stream`.
        - The host waits in every pass. Take the wait out of the loop.
        - After the loop, it must wait for all the streams.""",
        f"""
        for (int p = 0; p < pieces; ++p) {{
          cudaStream_t stream = streams[p % {streams}];
          float* buffer = buffers[p % {streams}];
          cudaMemcpyAsync(buffer, host + p * size, bytes, cudaMemcpyDefault, stream);
          work<<<blocks, 256>>>(buffer, size);
          cudaMemcpyAsync(host + p * size, buffer, bytes, cudaMemcpyDefault, stream);
          cudaStreamSynchronize(stream);
        }}""",
    )
