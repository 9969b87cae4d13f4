"""Borders, halos, constant memory and double buffering."""

from math import comb
from random import Random

from exam.hardware import LANES
from exam.model import Hazard, Number, Program, Question, Value, Written, about, one_of, question


@question("Clamping at a border")
def unsigned_clamp(draw: Random) -> Question:
    n, radius, is_signed = draw.randint(9, 30), draw.randint(2, 4), draw.random() < 0.35
    i = draw.randrange(radius)
    window = [10 + (j if j >= 0 else 0 if is_signed else n - 1) for j in range(i - radius, i + 1)]
    return Question(
        f"`in[j]` is 10 + `j`, for each of its {n} elements. What is `out[{i}]` after this launch?",
        Number(sum(window)),
        f"""The index is {"signed" if is_signed else "unsigned"}, so one that would be negative is
        clamped to the {"first" if is_signed else "last"} element. The window holds
        {", ".join(map(str, window))}.""",
        Program(
            f"""
            __global__ void add_back(const int* in, int* out, int n, int back) {{
              const {"int" if is_signed else "auto"} i = threadIdx.x;
              int sum = 0;
              for (int k = 0; k <= back; ++k) sum += in[min(max(i - k, 0), n - 1)];
              out[i] = sum;
            }}""",
            f"add_back<<<1, {n}>>>(in, out, {n}, {radius});",
            f"Array<int> in({n}, 10, 1), out({n});",
            Value(f"out[{i}]"),
        ),
    )


@question("Finding the mistake in a halo")
def halo_hazard(draw: Random) -> Question:
    fault = draw.choice(["", "race", "uninitialised-shared", "bounds"])
    radius = draw.randint(2, 9)
    loaded = radius if fault == "uninitialised-shared" else 2 * radius
    halo = f"if (t < {loaded}) tile[64 + t] = in[64 + t];"
    last = f"{2 * radius + 1}" if fault == "bounds" else f"{2 * radius}"
    options = {
        "": "There is no mistake.",
        "race": "A thread can read a slot before another thread has filled it.",
        "uninitialised-shared": "A thread reads a slot of `tile` that no thread ever fills.",
        "bounds": "A thread reads past the end of `tile`.",
    }
    explanations = {
        "": f"All {64 + 2 * radius} slots are filled before the barrier, and the last is read.",
        "race": "The halo is loaded after the barrier.",
        "uninitialised-shared": f"The halo has {2 * radius} slots, and only {radius} are loaded.",
        "bounds": f"The loop has one step too many, so thread 63 reads slot {64 + 2 * radius}.",
    }
    return Question(
        f"""This kernel should sum 64 windows of radius {radius}. `in` has {64 + 2 * radius} elements,
        which include the border. What is the mistake, if there is one?""",
        one_of(options, fault),
        explanations[fault],
        Program(
            f"""
            __global__ void add_windows(const int* in, int* out) {{
              __shared__ int tile[{64 + 2 * radius}];
              const int t = threadIdx.x;
              tile[t] = in[t];
              {"" if fault == "race" else halo}
              __syncthreads();
              {halo if fault == "race" else ""}
              int sum = 0;
              for (int k = 0; k <= {last}; ++k) sum += tile[t + k];
              out[t] = sum;
            }}""",
            "add_windows<<<1, 64>>>(in, out);",
            f"Array<int> in({64 + 2 * radius}, 1), out(64);",
            Hazard("shared-out-of-bounds" if fault == "bounds" else fault)
            if fault
            else Value("out[63]", 2 * radius + 1),
        ),
    )


@question("The cost of a halo in three dimensions")
def halo_cost(draw: Random) -> Question:
    x, y, z = draw.choice([16, 32]), draw.choice([4, 8]), draw.choice([2, 4, 8])
    radius = draw.randint(1, 3)
    sides = [side + 2 * radius for side in (x, y, z)]
    return Question(
        f"""A block computes {x} × {y} × {z} outputs of a stencil in three dimensions. The window is a
        cube of radius {radius}. The block loads every input that it needs into shared memory, once. How
        many inputs does it load per output?""",
        about(sides[0] * sides[1] * sides[2] / (x * y * z)),
        f"The halo is on both sides in each dimension, so the tile is {' × '.join(map(str, sides))}.",
    )


@question("Several outputs per thread")
def outputs_per_thread(draw: Random) -> Question:
    radius, budget = draw.choice(
        [(2, 7), (2, 8), (2, 9), (3, 10), (3, 12), (3, 16), (5, 18), (5, 20)]
    )
    side = 2 * radius + 1
    outputs = next(k for k in range(1, 100) if side * (k + 2 * radius) <= budget * k)
    return Question(
        f"""A thread of a {side} × {side} convolution makes several outputs that lie one below another. It
        loads each pixel that it needs once. What is the smallest number of outputs for which it makes at
        most {budget} loads per output?""",
        Number(outputs),
        f"*k* outputs need {side} × (*k* + {2 * radius}) pixels, which must be at most {budget}*k*.",
    )


@question("Which array has the result?")
def double_buffer(draw: Random) -> Question:
    steps, i, start = draw.randint(4, 7), draw.randint(1, 3), draw.randint(2, 5)
    name = draw.choice("ab")
    row = steps if (steps % 2 == 0) == (name == "a") else steps - 1
    return Question(
        f"`a` holds {start}, followed by 31 zeros. What is `{name}[{i}]` when all this has run?",
        Number(start * comb(row, i)),
        f"""Odd steps write `b`, and even steps write `a`. So `{name}` has the result of step {row}, which
        is {start} times row {row} of Pascal's triangle.""",
        Program(
            """
            __global__ void step(const int* from, int* to) {
              const int i = threadIdx.x;
              to[i] = i == 0 ? from[0] : from[i - 1] + from[i];
            }""",
            f"""
            int* from = a;
            int* to = b;
            for (int s = 0; s < {steps}; ++s) {{
              step<<<1, 32>>>(from, to);
              std::swap(from, to);
            }}""",
            f"Array<int> a(32), b(32); a[0] = {start};",
            Value(f"{name}[{i}]"),
        ),
    )


@question("A step in place")
def in_place(draw: Random) -> Question:
    size, blocks, reach = draw.choice([32, 64]), draw.randint(3, 8), draw.randint(2, 5)
    return Question(
        """Despite its barrier, this launch has a race. For how many elements of `a` can one thread's
        load race with another thread's store?""",
        Number(reach * (blocks - 1)),
        f"""The barrier orders only the threads of one block. The last {reach} elements of a block are also
        loaded by the next block, and there are {blocks - 1} such boundaries.""",
        Program(
            """
            __global__ void step(int* a, int back) {
              const int i = blockIdx.x * blockDim.x + threadIdx.x;
              const int sum = a[i] + (i >= back ? a[i - back] : 1);
              __syncthreads();
              a[i] = sum;
            }""",
            f"step<<<{blocks}, {size}>>>(a, {reach});",
            f"Array<int> a({blocks * size}, 1);",
            Hazard("race-between-blocks"),
        ),
    )


@question("Reading constant memory")
def constant_turns(draw: Random) -> Question:
    group, entries = draw.choice([2, 3, 4, 6, 8]), draw.choice([4, 8, 12, 16])
    turns = len({lane // group % entries for lane in LANES})
    return Question(
        f"""`table` is in constant memory, which serves one address per turn. `k` is the same in every
        thread. How many turns does the first warp of a block take for all three loads of
        `table[k] + table[blockIdx.x] + table[threadIdx.x / {group} % {entries}]`?""",
        Number(turns + 2),
        f"The first two have one address for the whole warp. The third has {turns} different ones.",
    )


@question("What a graph remembers")
def captured_values(draw: Random) -> Question:
    old_scale, new_scale = draw.sample(range(2, 10), 2)
    old_shift, new_shift = draw.sample(range(1, 10), 2)
    return Question(
        "`pinned` points to an `int` in pinned host memory. What does the kernel store in `*out`?",
        Number(10 * new_scale + old_shift),
        f"""The graph keeps the copy's pointer, and reads {new_scale} through it at the launch. It keeps
        the value of a kernel's argument, which was {old_shift}.""",
        Program(
            """
            __constant__ int scale;
            __global__ void apply(int* out, int shift) { *out = 10 * scale + shift; }""",
            f"""
            *pinned = {old_scale};
            int shift = {old_shift};
            cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            cudaMemcpyToSymbolAsync(scale, pinned, sizeof(int), 0,
                                    cudaMemcpyHostToDevice, stream);
            apply<<<1, 1, 0, stream>>>(out, shift);
            cudaStreamEndCapture(stream, &graph);
            cudaGraphInstantiate(&program, graph);
            *pinned = {new_scale};
            shift = {new_shift};
            cudaGraphLaunch(program, stream);""",
            """Array<int> out(1); Stream stream; cudaGraph_t graph; cudaGraphExec_t program;
            Handle<int*, cudaFreeHost> pinned;
            CUDA_CHECK(cudaMallocHost(pinned.address(), sizeof(int)));""",
            Value("out[0]"),
        ),
    )


@question("Several steps in one launch", points=4)
def fused_steps(draw: Random) -> Question:
    side, steps = draw.choice([32, 48, 64]), draw.randint(3, 6)
    tile = side + 2 * steps
    return Question(
        f"""A Jacobi step replaces each cell with the mean of its four neighbours. You want one launch to
        make {steps} steps, with no block waiting for another. Each block produces {side} × {side} cells.
        How large a square must it load? What must it do between the steps? By about what factor does the
        traffic to global memory fall, compared with {steps} launches that each read and write every cell
        once? What is the price?""",
        Written(),
        f"""One point each.

        - It loads {tile} × {tile} cells, since the valid region shrinks by one cell per side per step.
        - It needs a barrier between steps, and two shared arrays or a second barrier.
        - The factor is {2 * steps} × {side}² / ({tile}² + {side}²), or about
          {2 * steps * side**2 / (tile**2 + side**2):.1f}.
        - Neighbouring blocks repeat each other's arithmetic, and the tile needs more shared memory.""",
    )
