"""Races, barriers, trees, shuffles and rounding."""

from random import Random

from exam.hardware import LANES, ceil_div
from exam.model import (
    Choice,
    Hazard,
    Metric,
    Number,
    Program,
    Question,
    Value,
    Written,
    one_of,
    question,
)


@question("Finding the mistake in a tree")
def tree_hazard(draw: Random) -> Question:
    fault = draw.choice(["none", "fill", "levels", "skipped", "unset"])
    size = draw.choice([64, 128, 256])
    n = size - draw.randint(3, 20)
    fill = "if (t < n) slots[t] = in[t];" if fault == "unset" else "slots[t] = t < n ? in[t] : 0;"
    barrier = "__syncthreads();"
    options = {
        "none": "There is no mistake.",
        "fill": "The first level can read a slot before its thread has filled it.",
        "levels": "A level can read a slot before the previous level has updated it.",
        "skipped": "Some threads skip a barrier at which others wait.",
        "unset": "The tree reads slots that no thread ever fills.",
    }
    explanations = {
        "none": "Every slot is filled, and every thread reaches a barrier before each level.",
        "fill": "No barrier comes between the stores to `slots` and the first level.",
        "levels": "The loop has no barrier, so the levels race.",
        "skipped": "The barrier is inside the `if`, so only the active threads reach it.",
        "unset": f"Threads {n} and above store nothing, and their slots hold garbage.",
    }
    topic = {"skipped": "divergent-barrier", "unset": "uninitialised-shared"}.get(fault, "race")
    return Question(
        f"This kernel should sum the {n} elements of `in`. What is its mistake, if it has one?",
        one_of(options, fault),
        explanations[fault],
        Program(
            f"""
            __global__ void add_up(const int* in, int* out, int n) {{
              __shared__ int slots[{size}];
              const int t = threadIdx.x;
              {fill}
              {"" if fault == "fill" else barrier}
              for (int active = {size // 2}; active > 0; active /= 2) {{
                if (t < active) {{
                  slots[t] += slots[t + active];
                  {barrier if fault == "skipped" else ""}
                }}
                {"" if fault in ("levels", "skipped") else barrier}
              }}
              if (t == 0) *out = slots[0];
            }}""",
            f"add_up<<<1, {size}>>>(in, out, {n});",
            f"Array<int> in({n}, 1), out(1);",
            Value("out[0]", n) if fault == "none" else Hazard(topic),
        ),
    )


@question("A tree in a block of the wrong size")
def uneven_tree(draw: Random) -> Question:
    size = draw.choice([6, 7, 10, 11, 12, 13, 14])
    slots, rounds, active = list(range(1, size + 1)), [], size // 2
    while active:
        slots = [slots[t] + slots[t + active] for t in range(active)]
        rounds.append(", ".join(map(str, slots)))
        active //= 2
    return Question(
        "What does this launch store in `*out`?",
        Number(slots[0]),
        f"""Halving an odd count loses the last slot. The active slots become
        {"; then ".join(rounds)}.""",
        Program(
            """
            __global__ void add_up(int* out) {
              __shared__ int slots[32];
              const int t = threadIdx.x;
              slots[t] = t + 1;
              for (int active = blockDim.x / 2; active > 0; active /= 2) {
                __syncthreads();
                if (t < active) slots[t] += slots[t + active];
              }
              if (t == 0) *out = slots[0];
            }""",
            f"add_up<<<1, {size}>>>(out);",
            "Array<int> out(1);",
            Value("out[0]"),
        ),
    )


@question("Shuffles near the top of a warp")
def shuffle_down(draw: Random) -> Question:
    gap = draw.choice([4, 8, 16])
    lane = draw.randrange(32 - gap - gap // 2, 32 - gap // 2)
    first = [k + (k + gap if k + gap < 32 else k) for k in LANES]
    other = lane + gap // 2
    return Question(
        f"What is `out[{lane}]` after this launch?",
        Number(first[lane] + first[other]),
        f"""A lane whose partner would be past lane 31 gets its own value. After the first shuffle, lane
        {lane} has {first[lane]}, and lane {other} has {first[other]}. The second adds those.""",
        Program(
            """
            __global__ void mix(int* out, int gap) {
              int mine = threadIdx.x;
              mine += __shfl_down_sync(0xffffffff, mine, gap);
              mine += __shfl_down_sync(0xffffffff, mine, gap / 2);
              out[threadIdx.x] = mine;
            }""",
            f"mix<<<1, 32>>>(out, {gap});",
            "Array<int> out(32);",
            Value(f"out[{lane}]"),
        ),
    )


@question("Counting divergent warps")
def divergence(draw: Random) -> Question:
    size, period = draw.choice([256, 320, 384]), draw.choice([48, 80, 96, 128])
    limit = draw.choice([8, 16, 40])
    split = [
        w for w in range(size // 32) if len({(32 * w + k) % period < limit for k in LANES}) > 1
    ]
    condition = f"threadIdx.x % {period} < {limit}"
    return Question(
        f"""A block of {size} threads reaches `if ({condition})`, which has an `else`. How many of its
        warps run both branches?""",
        Number(len(split)),
        f"""Warp `w` has the threads from 32`w` to 32`w` + 31. The lanes disagree in warps
        {", ".join(map(str, split))}.""",
        hidden=[
            Program(
                """
                __global__ void count(int* out, int period, int limit) {
                  const unsigned votes = __ballot_sync(~0u, threadIdx.x % period < limit);
                  if (threadIdx.x % 32 == 0 && votes != 0 && votes != ~0u) atomicAdd(out, 1);
                }""",
                f"count<<<1, {size}>>>(out, {period}, {limit});",
                "Array<int> out(1);",
                Value("out[0]"),
            )
        ],
    )


@question("Counting atomics")
def atomics(draw: Random) -> Question:
    blocks, size, n = draw.randint(2, 5), draw.choice([64, 128, 256]), draw.randrange(3001, 6000, 2)
    runs = ceil_div(n, size)
    return Question(
        "How many times is `atomicAdd` called, by all the threads of this launch together?",
        Number(runs * size // 32),
        f"""The blocks make ⌈{n} / {size}⌉ = {runs} passes in all. In each, all {size // 32} warps of
        the block make one atomic, even those with no element. Summing in a register first, and
        reducing after the loop, would make only {blocks * size // 32}.""",
        Program(
            """
            __global__ void add_up(const int* in, int* total, int n) {
              const int step = gridDim.x * blockDim.x;
              for (int start = blockIdx.x * blockDim.x; start < n; start += step) {
                int mine = start + threadIdx.x < n ? in[start + threadIdx.x] : 0;
                for (int gap = 16; gap > 0; gap /= 2) {
                  mine += __shfl_down_sync(0xffffffff, mine, gap);
                }
                if (threadIdx.x % 32 == 0) atomicAdd(total, mine);
              }
            }""",
            f"add_up<<<{blocks}, {size}>>>(in, total, {n});",
            f"Array<int> in({n}, 1), total(1);",
            Metric("Global Atomics"),
        ),
    )


@question("Adding to a large float")
def rounding(draw: Random) -> Question:
    power, step, count = draw.choice([25, 26]), draw.choice([5, 7, 9, 11, 13]), draw.randint(11, 40)
    gap = 2 ** (power - 23)
    kept = gap * round(step / gap)
    return Question(
        f"""A `float` has 24 bits of precision, and each result is rounded to the nearest `float`.
        `big` is 2^{power}. What does this launch store in `*out`?""",
        Number(count * kept),
        f"From 2^{power}, floats are {gap} apart. So each of the {count} additions adds {kept}.",
        Program(
            """
            __global__ void grow(float* out, float big, float step, int count) {
              float total = big;
              for (int i = 0; i < count; ++i) total += step;
              *out = total - big;
            }""",
            f"grow<<<1, 1>>>(out, big, {step}, {count});",
            f"Array<float> out(1); const float big = 1 << {power};",
            Value("out[0]"),
        ),
    )


@question("The results of a race")
def lost_updates(draw: Random) -> Question:
    start, a = draw.randrange(10, 60, 10), draw.randint(2, 4)
    b, c = a + draw.randint(5, 7), a + draw.randint(20, 24)
    lost, *kept = draw.sample([a, b, c], 3)
    return Question(
        f"""`total` is {start}. Three threads, in three blocks, each run `total += mine` once, with no
        atomic. Their values of `mine` are {a}, {b} and {c}. Assume that each thread makes one whole
        load and one whole store. Which of these can `total` be at the end?""",
        Choice(
            str(start + sum(kept)), [str(v) for v in (start, start + 2 * a + b + c, start + 2 * b)]
        ),
        f"""The update of {lost} is lost if another thread loads before it and stores after it. No
        value can be added twice, and the last store always keeps at least its own.""",
    )


@question("A sum that changes from run to run", points=4)
def repeatable(draw: Random) -> Question:
    blocks = draw.choice([264, 528, 1056])
    return Question(
        f"""A kernel sums floats with {blocks} blocks. Each block reduces its part correctly, and adds it
        to the result with one `atomicAdd`. The last digits of the result differ from run to run. A
        colleague says that this shows a race, and proposes a `__syncthreads()` before the atomic. Is
        the diagnosis right? Would the change help? Describe a design that gives the same bits on every
        run, and say what it costs.""",
        Written(),
        f"""One point each.

        - There is no data race. The atomics come in a varying order, and rounding depends on it.
        - The barrier orders only the threads of one block, so it does not help.
        - Each block stores its sum in a slot of its own. A second kernel adds them in a fixed order.
        - That costs one more launch, and room for {blocks} floats.""",
    )
