"""Half precision, fragments and staged copies."""

from random import Random

from exam.hardware import ceil_div
from exam.model import Hazard, Number, Program, Question, Value, Written, about, one_of, question


@question("A sum in a half")
def half_sum(draw: Random) -> Question:
    step, count = draw.choice([0.125, 0.25, 0.5, 2, 4, 8]), draw.randrange(2400, 4000, 200)
    return Question(
        """A `__half` has 11 bits of precision. Each result is rounded to the nearest half, and a tie goes to
        the one whose last bit is 0. What does this launch store in `*out`?""",
        Number((count - 2048) * step),
        f"""From {2048 * step:g}, halves are {2 * step:g} apart, so each further addition is a tie that rounds
        back down. The `float` reaches {count * step:g}.""",
        Program(
            """
            __global__ void compare(float* out, float step, int count) {
              __half narrow = __float2half(0.0f);
              float wide = 0;
              for (int i = 0; i < count; ++i) {
                narrow += __float2half(step);
                wide += step;
              }
              *out = wide - __half2float(narrow);
            }""",
            f"compare<<<1, 1>>>(out, {float(step)}f, {count});",
            "Array<float> out(1);",
            Value("out[0]"),
        ),
    )


def copy_tile(order: str) -> str:
    return f"""
        __global__ void copy_tile(const float* from, int leading, float* tile) {{
          wmma::fragment<wmma::accumulator, 16, 16, 16, float> values;
          wmma::load_matrix_sync(values, from, leading, wmma::mem_{order}_major);
          wmma::store_matrix_sync(tile, values, 16, wmma::mem_row_major);
        }}"""


@question("The leading dimension")
def leading_dimension(draw: Random) -> Question:
    leading, start = draw.choice([24, 40, 48, 64]), 8 * draw.randint(1, 12)
    (i, j), order = draw.sample(range(1, 16), 2), draw.choice(["row", "col"])
    line, place = (i, j) if order == "row" else (j, i)
    return Question(
        f"`m[k]` is `k`, for every `k`. What is `tile[{i} * 16 + {j}]` after this launch?",
        Number(start + line * leading + place),
        f"That is element ({i}, {j}) of the tile, which comes from `m[{start} + {line} * {leading} + {place}]`.",
        Program(
            copy_tile(order),
            f"copy_tile<<<1, 32>>>(m + {start}, {leading}, tile);",
            "Array<float> m(1200, 0, 1), tile(256);",
            Value(f"tile[{i * 16 + j}]"),
        ),
    )


@question("Which tiles can be loaded?")
def alignment(draw: Random) -> Question:
    columns, row, column = (
        draw.choice([36, 42, 44, 48, 50]),
        draw.randint(1, 6),
        4 * draw.randint(0, 4),
    )
    start = row * columns + column
    faults = (4 * start % 32 != 0, 4 * columns % 16 != 0)
    options = {
        (False, False): "Both the pointer and the leading dimension are allowed.",
        (True, False): "Only the pointer breaks its rule.",
        (False, True): "Only the leading dimension breaks its rule.",
        (True, True): "Both break their rules.",
    }
    return Question(
        f"""`m` is a matrix of floats with 32 rows and {columns} columns, stored row by row, and aligned to 256
        bytes. Does the load obey WMMA's rules of alignment?""",
        one_of(options, faults),
        f"""The pointer is {4 * start} bytes into `m`, and must be a multiple of 32. The leading dimension is
        {4 * columns} bytes, and must be a multiple of 16.""",
        Program(
            copy_tile("row"),
            f"copy_tile<<<1, 32>>>(m + {row} * {columns} + {column}, {columns}, tile);",
            f"Array<float> m({32 * columns}), tile(256);",
            Hazard("fragment-alignment") if any(faults) else None,
        ),
    )


@question("A tile for each warp")
def whole_warp(draw: Random) -> Question:
    fault, tiles = draw.choice(["", "pointers", "absent", "bounds"]), draw.choice([3, 5, 7])
    tiles += fault == "pointers"
    guard = {"absent": "thread >= 16 * tiles", "bounds": "tile > tiles"}.get(fault, "tile >= tiles")
    options = {
        "": "There is no mistake.",
        "pointers": "The lanes of a warp give different pointers.",
        "absent": "Only some lanes of a warp make the call.",
        "bounds": "A warp stores a tile past the end of `out`.",
    }
    explanations = {
        "": "`tile` is the warp's number, and the spare warps leave whole.",
        "pointers": "Dividing by 16 gives the two halves of a warp different tiles.",
        "absent": f"The guard cuts a warp in two, at thread {16 * tiles}.",
        "bounds": f"The guard lets warp {tiles} through, but the last tile is number {tiles - 1}.",
    }
    topic = "out-of-bounds" if fault == "bounds" else "fragment-warp"
    return Question(
        f"`out` has room for {tiles} tiles of 16 × 16 floats. What is this kernel's hazard, if it has one?",
        one_of(options, fault),
        explanations[fault],
        Program(
            f"""
            __global__ void fill_tiles(float* out, int tiles) {{
              const int thread = blockIdx.x * blockDim.x + threadIdx.x;
              const int tile = thread / {16 if fault == "pointers" else 32};
              if ({guard}) return;
              wmma::fragment<wmma::accumulator, 16, 16, 16, float> ones;
              wmma::fill_fragment(ones, 1.0f);
              wmma::store_matrix_sync(out + 256 * tile, ones, 16, wmma::mem_row_major);
            }}""",
            f"fill_tiles<<<2, 128>>>(out, {tiles});",
            f"Array<float> out({256 * tiles});",
            Hazard(topic) if fault else Value("out.sum()", 256 * tiles),
        ),
    )


@question("Work that is spent on padding")
def padding(draw: Random) -> Question:
    m, n, k = (draw.choice([17, 20, 36, 40, 50, 72, 100]) for _ in range(3))
    tiles = [ceil_div(side, 16) for side in (m, n, k)]
    calls = tiles[0] * tiles[1] * tiles[2]
    return Question(
        f"""A kernel multiplies a {m} × {k} matrix by a {k} × {n} matrix with fragments of 16 × 16 × 16. It
        fills ragged tiles with zeros. What percentage of the tensor cores' multiplications belong to the
        real product?""",
        about(100 * m * n * k / (4096 * calls)),
        f"""There are {" × ".join(map(str, tiles))} = {calls} calls of `mma_sync`, with 4,096 multiplications
        each. The product needs {m * n * k:,}.""",
    )


@question("A tile that keeps the tensor cores busy")
def intensity(draw: Random) -> Question:
    peak, rate = draw.choice([120, 300, 330, 600]), draw.choice([2, 4, 5])
    return Question(
        f"""A block computes a square tile of a product of halves, with a very long inner dimension. It loads
        each value that it needs once, from an L2 cache that delivers {rate} TB/s. The tensor cores do {peak}
        TFLOP/s, where a multiplication and an addition are two operations. What is the smallest side of the
        tile, as a multiple of 16, at which the cache is not slower than the arithmetic?""",
        Number(16 * ceil_div(2 * peak, 16 * rate)),
        f"""For each step along the inner dimension, a side of *s* loads 4*s* bytes and does 2*s*² operations.
        So *s* / 2 must be at least {peak} / {rate}.""",
    )


@question("Waiting for staged copies")
def wait_prior(draw: Random) -> Question:
    stages = draw.randint(4, 7)
    wanted = draw.randrange(stages - 1)
    largest = stages - 1 - wanted

    def kernel(pending: object) -> str:
        return f"""
            // One block of 32 threads.
            __global__ void read_stage(const int* in, int* out) {{
              __shared__ int stages[{stages}][32];
              const int t = threadIdx.x;
              for (int s = 0; s < {stages}; ++s) {{
                __pipeline_memcpy_async(&stages[s][t], &in[32 * s + t], 4);
                __pipeline_commit();
              }}
              __pipeline_wait_prior({pending});
              out[t] = stages[{wanted}][t];
              __pipeline_wait_prior(0);
            }}"""

    return Question(
        "What is the largest `N` for which the load from `stages` is safe?",
        Number(largest),
        f"Batch {wanted} must have arrived. Only the {largest} after it may still be on their way.",
        kernel("N"),
        [
            Program(
                kernel(pending),
                # The simulator reports an early load only once its value is used.
                """read_stage<<<1, 32>>>(in, out);
                CUDA_CHECK(cudaDeviceSynchronize());
                if (out[0] == 0) std::abort();""",
                "Array<int> in(256, 1, 1), out(32);",
                Hazard("copy-in-flight") if pending > largest else None,
            )
            for pending in (largest, largest + 1)
        ],
    )


@question("Finishing a tile in its fragment", points=4)
def epilogue(draw: Random) -> Question:
    columns = draw.choice([50, 70, 90])
    return Question(
        f"""A warp has a 16 × 16 tile of sums in a WMMA accumulator. The result is a matrix of floats with
        {columns} columns, stored row by row. For each step, say whether it can be done directly on the fragment,
        and why. If it cannot, say how to do it.

        1. Multiply every sum by 0.125.
        2. Set the sums above the tile's diagonal to 0.
        3. Add a second accumulator of the same type, element by element.
        4. Write the tile to the result with `store_matrix_sync`.""",
        Written(),
        f"""One point each, with the reason.

        1. Yes. Every element of `x` is treated alike.
        2. No. It needs each element's row and column, and the layout is not promised. Store the tile in shared
           memory, and index that.
        3. Yes. Fragments of one type have the same layout, whatever it is.
        4. No. A row is {4 * columns} bytes, which is not a multiple of 16, and the last tile is ragged. Store it
           in shared memory, and copy it out with guards.""",
    )
