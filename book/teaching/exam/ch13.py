"""Tensor copies, mbarriers, clusters and wgmma."""

from math import ceil
from random import Random

from exam.model import Number, Program, Question, Value, Written, one_of, question


@question("The bytes that a barrier expects")
def expected_bytes(draw: Random) -> Question:
    rows, inside = draw.choice([16, 32, 64, 128]), draw.randint(3, 15)
    return Question(
        f"""A tensor copy loads a box of {rows} rows of 64 halves. Only {inside} of its rows are inside the matrix.
        How many bytes must the copy's mbarrier expect?""",
        Number(rows * 128),
        f"""The copy writes zeros for the rest, and they count too. So it is {rows} rows of 128 bytes.""",
    )


@question("The boxes of a ragged matrix")
def boxes(draw: Random) -> Question:
    rows, columns = 4 * draw.randint(20, 90), 4 * draw.randint(20, 90)
    down, across = ceil(rows / 64), ceil(columns / 32)
    return Question(
        f"""A matrix of floats has {rows} rows and {columns} columns. A box has 64 rows of 128 bytes. How many tensor
        copies does it take to load the whole matrix?""",
        Number(down * across),
        f"""A row of a box has 32 floats. So there are {down} boxes down and {across} across, and the last of each may be partly outside.""",
    )


@question("A place in a swizzled box")
def swizzle(draw: Random) -> Question:
    row, column = 8 * draw.randint(0, 3) + draw.randint(1, 7), draw.randrange(32)
    pack = column // 4 ^ row % 8
    return Question(
        f"""A box has rows of 32 floats, with the 128-byte swizzle: pack *p* of row *r* is stored in place *p* XOR (*r* mod 8). A pack has 16
        bytes. How many floats from the start of the box is the element in row {row} and column {column}?""",
        Number(32 * row + 4 * pack + column % 4),
        f"""The column is in pack {column // 4}, which is stored in place {pack}. The row starts at {32 * row}.""",
        hidden=[
            Program(
                "__global__ void find(int* out, int byte) { *out = (byte ^ byte >> 3 & 0x70) / 4; }",
                f"find<<<1, 1>>>(out, {128 * row + 4 * column});",
                "Array<int> out(1);",
                Value("out[0]"),
            )
        ],
    )


@question("The phases of an mbarrier")
def phases(draw: Random) -> Question:
    count, arrivals = draw.randint(2, 5), draw.randint(11, 40)
    return Question(
        f"""An mbarrier is initialised with a count of {count}, and expects no bytes. Then {arrivals} arrivals are made, one after
        another. How many phases have ended?""",
        Number(arrivals // count),
        f"""A phase ends after every {count} arrivals, and the next one then begins with the same count.""",
        hidden=[
            Program(
                """
                __global__ void count_phases(int* out, int count, int arrivals) {
                  __shared__ unsigned long long barrier;
                  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(&barrier), "r"(count) : "memory");
                  *out = 0;
                  for (int i = 0; i < arrivals; ++i) {
                    int has_ended = 0;
                    asm volatile("{ .reg .b64 s; .reg .pred p; mbarrier.arrive.b64 s, [%1];"
                                 "mbarrier.test_wait.b64 p, [%1], s; selp.b32 %0, 1, 0, p; }"
                                 : "=r"(has_ended) : "l"(&barrier) : "memory");
                    *out += has_ended;
                  }
                }""",
                f"count_phases<<<1, 1>>>(out, {count}, {arrivals});",
                "Array<int> out(1);",
                Value("out[0]"),
            )
        ],
    )


@question("The stages that fit")
def stages(draw: Random) -> Question:
    rows, columns = draw.choice([(64, 64), (64, 128), (128, 128), (128, 256), (64, 256)])
    size = (rows + columns) // 8
    return Question(
        f"""A block computes a tile of {rows} × {columns}. A stage holds 64 values of *k* from both factors, as halves. The ring may use 200 KB
        of shared memory. How many stages can it have?""",
        Number(200 // size),
        f"""A stage has {rows + columns} rows of 128 bytes, which is {size} KB.""",
    )


@question("The stage that may be released")
def release(draw: Random) -> Question:
    turn, pending = draw.randint(5, 30), draw.randint(0, 2)
    return Question(
        f"""In each turn, a consumer starts the products for that turn's stage, and commits them as one group. In turn {turn} it then calls
        `wgmma_wait<{pending}>`. What is the latest turn whose stage it may now release?""",
        Number(turn - pending),
        f"""The wait leaves out the newest groups, as many as its argument, which is {pending}. Those may still be reading their stages.""",
    )


@question("What orders two uses of a box")
def ordering(draw: Random) -> Question:
    options = {
        "mbarrier": "A wait at the copy's mbarrier.",
        "fence": "A proxy fence in each of those threads, and then a barrier.",
        "store": "`cp.async.bulk.wait_group` in the thread that started the copy, and then a barrier.",
        "product": "`wgmma.wait_group`, and then a barrier.",
    }
    first, then, right = draw.choice(
        [
            ("A tensor copy writes", "threads read", "mbarrier"),
            ("Threads write", "a tensor copy reads", "fence"),
            ("Threads read", "a tensor copy overwrites", "fence"),
            ("A tensor copy reads", "threads overwrite", "store"),
            ("A `wgmma` reads", "a tensor copy overwrites", "product"),
        ]
    )
    return Question(
        f"{first} a box in shared memory, and then {then} it. What must come between the two?",
        one_of(options, right),
        "Work in the background has ended only after its own kind of wait. Loads and stores need a fence before the async proxy's accesses.",
    )


@question("A row in a cluster's registers")
def row_in_cluster(draw: Random) -> Question:
    blocks, threads, power = draw.choice([2, 4, 8]), draw.choice([256, 512]), draw.randint(13, 15)
    return Question(
        f"""A cluster of {blocks} blocks of {threads} threads keeps a row of {2**power:,} floats in registers. How many values does each thread hold?""",
        Number(2**power // (blocks * threads)),
        f"""The cluster has {blocks * threads:,} threads, which share the row equally.""",
    )


@question("Design a ring")
def design(draw: Random) -> Question:
    count, warps = draw.randint(2, 5), draw.choice([4, 8, 12])
    return Question(
        f"""One producer thread fills a ring of {count} stages by tensor copies, and {warps} consumer warps multiply them with `wgmma`. Say which mbarriers the
        ring needs, with their counts of arrivals. Say who arrives at each, and when, and which phase each side waits for in turn *t*.""",
        Written(),
        f"""One point each.

        - Each stage has a full barrier with a count of 1. The producer arrives there, and expects the stage's bytes.
        - Each stage has an empty barrier with a count of {warps}, if one lane of each consumer warp arrives.
        - A consumer arrives only after it has waited for the products that read the stage.
        - A consumer waits for phase *t* / {count} of the full barrier. The producer waits for the phase before that one, of the empty barrier.""",
    )
