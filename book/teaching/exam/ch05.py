"""Seeds, subsequences, offsets and Monte Carlo."""

from random import Random

from exam.model import Choice, Number, Program, Question, Value, Written, about, question

DISTINCT = "Assume that different places in the generator's sequences give different values."


@question("Offsets that overlap")
def overlapping_offsets(draw: Random) -> Question:
    threads, gap, count = draw.choice([32, 48, 64]), draw.randint(2, 6), draw.randint(8, 15)
    return Question(
        f"How many different values does this launch store? {DISTINCT}",
        Number(gap * (threads - 1) + count),
        f"""All threads read one subsequence, and their ranges overlap. The last thread starts at draw
        {gap * (threads - 1)}, and takes {count} draws.""",
        Program(
            """
            __global__ void sample(unsigned* out, int gap, int count) {
              curandStatePhilox4_32_10_t state;
              curand_init(7, 0, gap * threadIdx.x, &state);
              for (int k = 0; k < count; ++k) out[threadIdx.x * count + k] = curand(&state);
            }""",
            f"sample<<<1, {threads}>>>(out, {gap}, {count});",
            f"Array<unsigned> out({threads * count});",
            Value("out.count_distinct()"),
        ),
    )


@question("Threads that share a subsequence")
def shared_subsequences(draw: Random) -> Question:
    blocks, size = draw.randint(3, 9), draw.choice([32, 64, 128])
    seed, subsequence, distinct, reason = draw.choice(
        [
            ("7", "threadIdx.x", size, "Every block repeats the first."),
            ("7", "blockIdx.x + threadIdx.x", blocks + size - 1, "Many threads have the same sum."),
            ("7", "blockIdx.x * 16 + threadIdx.x", 16 * blocks - 16 + size, "The blocks overlap."),
            ("blockIdx.x % 2", "threadIdx.x", 2 * size, "There are only two seeds."),
        ]
    )
    return Question(
        f"How many different values does this launch store? {DISTINCT}",
        Number(distinct),
        f"Count the different pairs of a seed and a subsequence. {reason}",
        Program(
            f"""
            __global__ void sample(unsigned* out) {{
              curandStatePhilox4_32_10_t state;
              curand_init({seed}, {subsequence}, 0, &state);
              out[blockIdx.x * blockDim.x + threadIdx.x] = curand(&state);
            }}""",
            f"sample<<<{blocks}, {size}>>>(out);",
            f"Array<unsigned> out({blocks * size});",
            Value("out.count_distinct()"),
        ),
    )


@question("A state that is saved too early")
def saved_early(draw: Random) -> Question:
    before, after, launches = draw.randint(2, 6), draw.randint(3, 9), draw.randint(3, 7)
    each = before + after
    return Question(
        f"How many different values do these launches store in `out`? {DISTINCT}",
        Number(before * launches + after),
        f"""Each launch moves the saved state on by only {before} draws. The last starts at draw
        {before * (launches - 1)}, and takes {each}.""",
        Program(
            """
            using State = curandStatePhilox4_32_10_t;

            __global__ void sample(State* saved, unsigned* out, int a, int b) {
              State state = *saved;
              for (int k = 0; k < a; ++k) out[k] = curand(&state);
              *saved = state;
              for (int k = 0; k < b; ++k) out[a + k] = curand(&state);
            }

            __global__ void seed(State* saved) { curand_init(7, 0, 0, saved); }""",
            f"""
            seed<<<1, 1>>>(saved);
            for (int i = 0; i < {launches}; ++i) {{
              sample<<<1, 1>>>(saved, out + {each} * i, {before}, {after});
            }}""",
            f"""Array<unsigned> out({each * launches});
            const DeviceBuffer<State> states(1);
            State* saved = states.data();""",
            Value("out.count_distinct()"),
        ),
    )


@question("Finding a draw from its number")
def draw_number(draw: Random) -> Question:
    start, thread, place = 4 * draw.randint(2, 20), draw.randint(5, 30), draw.randrange(4)
    member = "xyzw"[place]
    return Question(
        f"""For which `i` is `serial[i]` the same draw as `groups[{thread}].{member}`?""",
        Number(start + 8 * thread + 4 + place),
        f"""The offset counts single draws, so thread {thread} starts at draw {start + 8 * thread}. Its
        first call uses up four draws. `{member}` is draw {place} of the next four, counting from 0.""",
        Program(
            """
            __global__ void in_turn(unsigned* serial) {
              curandStatePhilox4_32_10_t state;
              curand_init(7, 0, 0, &state);
              for (int i = 0; i < 400; ++i) serial[i] = curand(&state);
            }

            __global__ void at_once(uint4* groups, int start) {
              curandStatePhilox4_32_10_t state;
              curand_init(7, 0, start + 8 * threadIdx.x, &state);
              curand4(&state);  // four draws, in the order x, y, z, w
              groups[threadIdx.x] = curand4(&state);
            }""",
            f"in_turn<<<1, 1>>>(serial);\nat_once<<<1, 32>>>(groups, {start});",
            "Array<unsigned> serial(400), words(128); auto* groups = (uint4*)&words[0];",
            Value(f"serial.index_of(groups[{thread}].{member})"),
        ),
    )


@question("From a draw to a range")
def uniform_range(draw: Random) -> Question:
    low, count = draw.randint(3, 9), draw.choice([10, 12, 20, 30])
    right = f"(int)ceilf({count} * u) + {low - 1}"
    wrong = [f"(int)({count} * u) + {low}", f"(int)ceilf({count} * u) + {low}"]
    wrong.append(f"(int)roundf({count - 1} * u) + {low}")
    return Question(
        f"""`u` comes from `curand_uniform`. Which expression always gives an integer from {low} to
        {low + count - 1}, and gives each of them about equally often?""",
        Choice(f"`{right}`", [f"`{expression}`" for expression in wrong]),
        f"""`u` is above 0, and can be 1. So the ceiling of {count}`u` is from 1 to {count}. Truncating
        gives one value too many when `u` is 1. Rounding gives each end only half of its share.""",
        hidden=[
            Program(
                f"__global__ void pick(int* out, float u) {{ *out = {right}; }}",
                f"pick<<<1, 1>>>(out, {u});",
                "Array<int> out(1);",
                Value("out[0]", expected),
            )
            for u, expected in (("0x1p-33f", low), ("1.0f", low + count - 1))
        ],
    )


@question("The price of a smaller error")
def error_and_time(draw: Random) -> Question:
    samples, error = draw.choice([2, 5, 8]), draw.choice([6, 9, 12])
    factor, rate = draw.choice([20, 30, 60]), draw.choice([4, 10, 25])
    return Question(
        f"""A Monte Carlo estimate from {samples} million independent samples has a typical error of
        {error / 100:g}. You need an error of {error / 100 / factor:g}. The GPU makes {rate} billion samples
        per second. How many ms will the run take?""",
        about(samples * factor**2 / rate),
        f"""The error falls with the square root of the samples. So 1/{factor} of the error needs
        {factor**2:,} times as many, which is {samples * factor**2:,} million.""",
    )


@question("Storing the samples")
def stored_samples(draw: Random) -> Question:
    dimensions, rate = draw.choice([3, 4, 6]), draw.choice([300, 600, 900])
    draws = draw.choice([240, 400, 500])
    return Question(
        f"""A sample is {dimensions} floats. Program A writes all the samples to global memory in one
        kernel, and reads them back to test them in another. Both kernels are limited by the memory,
        which moves {rate} GB/s. Program B tests each sample in registers, and is limited by its
        generator, which makes {draws} billion floats per second. How many times as fast is B?""",
        about(8 * draws / rate),
        f"""A moves 8 bytes for each float, so it handles {rate / 8:g} billion per second. The size of a
        sample makes no difference.""",
    )


@question("A result that depends on the card", points=4)
def launch_shape(draw: Random) -> Question:
    count = draw.choice([4, 8, 12])
    return Question(
        f"""A simulation launches four blocks per multiprocessor. Thread `t` seeds XORWOW with one fixed
        seed and subsequence `t`. It then takes particles in a grid-stride loop, and makes {count} draws
        for each. The particles' results repeat exactly on one card, but differ on a larger card. Explain
        why. Give a design whose results do not depend on the launch, with its call of `curand_init`.
        Say which generator it should use, and why.""",
        Written(),
        f"""One point each.

        - The grid's size decides which thread takes a particle, and so which draws the particle gets.
        - Tie the draws to the particle's number `p`, and not to the thread.
        - `curand_init(seed, 0, {count} * p, &state)` in 64 bits, or `curand_init(seed, p, 0, &state)`.
        - Use Philox. It is seeded for every particle, and only Philox jumps cheaply.""",
    )
