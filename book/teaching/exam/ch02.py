"""Indices, sectors, occupancy and wide accesses."""

from random import Random

from exam.hardware import LANES, ceil_div, sectors
from exam.model import (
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


@question("A wrong index")
def wrong_index(draw: Random) -> Question:
    blocks, size = draw.randint(5, 14), draw.choice([32, 64, 96, 128])
    n = blocks * size - draw.randint(1, 31)
    last = (blocks - 1) * blocks + size - 1
    return Question(
        f"""This kernel is meant to visit each of {n} elements once. `visits` starts as zeros. How many
        of its elements are still 0 afterwards?""",
        Number(n - last - 1),
        f"""It multiplies by `gridDim.x`, which is {blocks}, and not by `blockDim.x`. The blocks
        overlap, and the last index is {blocks - 1} × {blocks} + {size - 1} = {last}.""",
        Program(
            """
            __global__ void visit(int* visits, int n) {
              const int i = blockIdx.x * gridDim.x + threadIdx.x;
              if (i < n) atomicAdd(&visits[i], 1);
            }""",
            f"visit<<<{blocks}, {size}>>>(visits, {n});",
            f"Array<int> visits({n});",
            Value(f"{n} - visits.count_nonzero()"),
        ),
    )


@question("Following a grid-stride loop")
def grid_stride(draw: Random) -> Question:
    blocks, size, n = draw.randint(3, 7), draw.choice([32, 64, 128]), draw.randrange(2001, 4000, 2)
    block, thread = draw.randrange(1, blocks), draw.randrange(32)
    first, step = block * size + thread, blocks * size
    return Question(
        f"What is the last element of `a` that thread {thread} of block {block} writes? Give its index.",
        Number(range(first, n, step)[-1]),
        f"It starts at {block} × {size} + {thread} = {first}, and steps by {step} while below {n}.",
        Program(
            """
            __global__ void label(int* a, int n) {
              const int first = blockIdx.x * blockDim.x + threadIdx.x;
              for (int i = first; i < n; i += gridDim.x * blockDim.x) a[i] = first;
            }""",
            f"label<<<{blocks}, {size}>>>(a, {n});",
            f"Array<int> a({n});",
            Value(f"[&] {{ int i = {n - 1}; while (a[i] != {first}) --i; return i; }}()"),
        ),
    )


@question("Sectors of a strided access")
def strided_sectors(draw: Random) -> Question:
    kind, size = draw.choice([("short", 2), ("float", 4), ("double", 8)])
    start, stride = draw.randint(1, 15), draw.choice([1, 2, 3] if size == 8 else [2, 3, 5, 6])
    addresses = [size * (start + stride * lane) for lane in LANES]
    return Question(
        f"""`a` is aligned to 256 bytes, and a `{kind}` has {size} bytes. How many sectors of 32 bytes
        does the warp's store touch?""",
        Number(sectors(addresses)),
        f"""Lane 0 is at byte {addresses[0]}, in sector {addresses[0] // 32}. Lane 31 is at byte
        {addresses[-1]}, in sector {addresses[-1] // 32}. No sector between them is skipped.""",
        Program(
            f"""
            __global__ void mark({kind}* a, int start, int stride) {{
              a[start + stride * threadIdx.x] = 1;
            }}""",
            f"mark<<<1, 32>>>(a, {start}, {stride});",
            f"Array<{kind}> a(256);",
            Metric("Sectors/Req"),
        ),
    )


@question("Sectors of a warp that covers several rows")
def patch_sectors(draw: Random) -> Question:
    width, stride = draw.choice([4, 8, 16]), draw.choice([36, 42, 44, 50, 54, 60, 100])
    rows = [[4 * (row * stride + c) for c in range(width)] for row in range(32 // width)]
    return Question(
        "`a` is aligned to 256 bytes. How many sectors of 32 bytes does the warp's store touch?",
        Number(sectors(address for row in rows for address in row)),
        f"""The warp writes {len(rows)} runs of {4 * width} bytes, which start {4 * stride} bytes apart.
        They touch {" + ".join(str(sectors(row)) for row in rows)} sectors.""",
        Program(
            """
            __global__ void mark(float* a, int width, int stride) {
              a[threadIdx.x / width * stride + threadIdx.x % width] = 1;
            }""",
            f"mark<<<1, 32>>>(a, {width}, {stride});",
            "Array<float> a(1024);",
            Metric("Sectors/Req"),
        ),
    )


@question("Occupancy")
def occupancy(draw: Random) -> Question:
    size, shared = draw.choice([96, 160, 200, 288, 400, 576]), draw.choice([4, 12, 20, 27, 36, 44])
    warps = ceil_div(size, 32)
    by_warps, by_shared = 64 // warps, 228 // (shared + 1)
    blocks = min(by_warps, by_shared, 32)
    return Question(
        f"""A multiprocessor has room for 64 warps, 32 blocks and 228 KB of shared memory. The system
        adds 1 KB to the shared memory of every block. A kernel has blocks of {size} threads, which
        each ask for {shared} KB. Registers are not a limit. What is its occupancy, in per cent?""",
        about(100 * blocks * warps / 64),
        f"""A block takes {warps} whole warps. The warps allow {by_warps} blocks, and the shared memory
        allows {by_shared}. So {blocks} blocks fit, with {blocks * warps} of the 64 warps.""",
        hidden=[
            Program(
                "__global__ void touch(float* a) { a[threadIdx.x] = 1; }",
                f"touch<<<1, {size}, {shared} * 1024>>>(a);",
                "Array<float> a(1024);",
                Metric("Theoretical Occupancy"),
            )
        ],
    )


@question("The least time of a kernel")
def speed_limit(draw: Random) -> Question:
    statement, accesses = draw.choice(
        [
            ("y[i] = 2 * x[i] + y[i]", 3),
            ("z[i] = x[i] * x[i] + y[i] * w[i]", 4),
            ("x[i] *= x[i]", 2),
        ]
    )
    kind, size = draw.choice([("float", 4), ("double", 8)])
    n, rate = draw.choice([150, 240, 400]), draw.choice([320, 800, 1500])
    return Question(
        f"""A kernel computes `{statement}` for {n} million elements of type `{kind}`. The arrays are
        far larger than the cache. The card's memory moves {rate} GB/s, and the card can do 2,000
        billion arithmetic operations per second. What is the least time for the kernel, in ms?""",
        about(n * accesses * size / rate),
        f"""Each element needs {accesses} transfers of {size} bytes, since a value that is used twice is
        loaded once. That is {n * accesses * size:,} MB. The arithmetic takes less time.""",
    )


@question("Wide accesses")
def wide_access(draw: Random) -> Question:
    fault = draw.choice(["", "misaligned", "out-of-bounds", "tail"])
    offset = 4 * draw.randint(1, 6) + (draw.randint(1, 3) if fault == "misaligned" else 0)
    n = 4 * draw.randint(9, 25) + (draw.randint(1, 3) if fault in ("out-of-bounds", "tail") else 0)
    guard = "4 * i < n" if fault == "out-of-bounds" else "i < n / 4"
    if fault in ("", "misaligned"):
        guard = draw.choice(["4 * i < n", "i < n / 4"])
    options = {
        "": "It clears exactly those elements.",
        "misaligned": "It stops, because an address is misaligned.",
        "out-of-bounds": "It writes past the end of the array.",
        "tail": "It runs without an error, but leaves some of those elements as they were.",
    }
    return Question(
        f"""`a` has {offset + n} floats, and is aligned to 256 bytes. The launch is meant to clear the
        last {n} of them. What does it do?""",
        one_of(options, fault),
        f"""The pointer is {4 * offset % 16} bytes past a multiple of 16. The guard lets
        {ceil_div(n, 4) if guard == "4 * i < n" else n // 4} threads store four floats each.""",
        Program(
            f"""
            __global__ void clear(float* values, int n) {{
              const int i = threadIdx.x;
              if ({guard}) reinterpret_cast<float4*>(values)[i] = {{0, 0, 0, 0}};
            }}""",
            f"clear<<<1, 32>>>(a + {offset}, {n});",
            f"Array<float> a({offset + n}, 1);",
            Value("a.sum()", offset + n % 4) if fault in ("", "tail") else Hazard(fault),
        ),
    )


@question("Too few bytes on their way", points=4)
def bytes_in_flight(draw: Random) -> Question:
    rate, latency = draw.choice([1000, 1500, 2000]), draw.choice([400, 600])
    threads = draw.choice([20_000, 25_000, 30_000])
    return Question(
        f"""A card's memory can deliver {rate} GB/s, and a load takes {latency} ns to return. A kernel
        has {threads:,} threads in all. In a coalesced loop, each thread loads one `float`, and waits
        for it before it loads the next. Estimate the rate at which the kernel reads. Then describe
        two different changes that would raise it, and say why they work.""",
        Written(),
        f"""Two points for the estimate: {4 * threads:,} bytes are on their way at a time, and arrive
        every {latency} ns, which is about {4 * threads / latency:.0f} GB/s. One point for each change
        that puts more bytes on their way: more resident threads, 16-byte loads, or several loads
        before the first use. The full rate needs {rate * latency:,} bytes.""",
    )
