"""One step of GPT-2: its cost, its cache and its graph."""

from random import Random

from exam.model import Hazard, Number, Program, Question, Value, Written, about, one_of, question

LAYER = """In each layer, one matrix makes the queries, keys and values, and one projects the attention's output.
        The MLP goes from the width to four times the width, and back."""


@question("The bytes of one token")
def weight_bytes(draw: Random) -> Question:
    layers, width = draw.choice([6, 16, 24, 36]), draw.choice([512, 1024, 1280])
    vocabulary = draw.choice([32_000, 50_000])
    return Question(
        f"""A model like GPT-2 has {layers} layers, a width of {width} and a vocabulary of {vocabulary:,}.
        {LAYER} The logits use the matrix of token embeddings. The weights are halves. How many millions of bytes of
        weights must one token read? Leave out the biases, the norms and the position embeddings.""",
        about(2 * (12 * layers * width**2 + vocabulary * width) / 1e6),
        f"""A layer has (3 + 1 + 4 + 4) × {width}² weights. The logits need all {vocabulary:,} × {width} embeddings.
        Each weight is 2 bytes.""",
    )


@question("When the cache outweighs the weights")
def cache_bytes(draw: Random) -> Question:
    width, bits, batch = (
        draw.choice([768, 1024, 1600]),
        draw.choice([4, 8, 16]),
        draw.choice([2, 4, 8]),
    )
    return Question(
        f"""A model like GPT-2 has a width of {width}. {LAYER} Its weights have {bits} bits, and its cache holds
        halves. A step makes one token for each of {batch} texts of equal length. It reads each weight once, and
        each text has its own cache. At what length does a layer read as many bytes of cache as of weights? Count
        only the matrices.""",
        about(12 * width * bits / 8 / (4 * batch)),
        f"""A layer's weights are 12 × {width}² × {bits / 8:g} bytes. Each position adds a key and a value for each
        text, which are {batch} × 2 × {width} × 2 bytes.""",
    )


@question("Fusion and a graph")
def launches(draw: Random) -> Question:
    layers, before, after = draw.choice([12, 24]), draw.randint(10, 14), draw.randint(5, 6)
    work, host = draw.choice([120, 180, 240]), draw.randint(4, 5)
    old, new = (layers * before + 2) * host, work + layers * after + 2
    return Question(
        f"""A step has {layers} layers of {before} kernels each, and 2 more kernels. Each launch takes the host
        {host} µs, and the GPU keeps up. Fusion then leaves {after} kernels per layer, and the step becomes a graph.
        In the graph, the kernels' work takes {work} µs in all, and each kernel adds 1 µs. How many times as many
        tokens per second does that give?""",
        about(old / new),
        f"""Before, the host is the limit: {layers * before + 2} × {host} = {old} µs. After, the step takes {work} +
        {layers * after + 2} = {new} µs.""",
    )


@question("A position that a graph does not see")
def frozen_position(draw: Random) -> Question:
    start, replays, embeds_old = draw.randint(2, 9), draw.randint(3, 6), draw.random() < 0.5
    embedded, stored = ("position", "*now") if embeds_old else ("*now", "position")
    return Question(
        f"""`*now` is in device memory, and starts as {start}. `cache` has 32 elements, which start as 0. What is
        the sum of `cache` when all this has run?""",
        Number(replays * (100 + start) if embeds_old else 100 + start + replays - 1),
        f"The graph keeps the argument `position` as {start}, while `*now` advances. "
        + (
            f"So {replays} different elements each get {100 + start}."
            if embeds_old
            else f"So every replay overwrites element {start}, and only the last value stays."
        ),
        Program(
            f"""
            __global__ void step(int* cache, int* now, int position) {{
              cache[{stored}] = 100 + {embedded};
              ++*now;
            }}""",
            f"""
            int position = {start};
            cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            step<<<1, 1, 0, stream>>>(cache, now, position);
            cudaStreamEndCapture(stream, &graph);
            cudaGraphInstantiate(&program, graph);
            for (; position < {start + replays}; ++position) cudaGraphLaunch(program, stream);""",
            f"""Array<int> cache(32), now{{{start}}};
            Stream stream; cudaGraph_t graph; cudaGraphExec_t program;""",
            Value("cache.sum()"),
        ),
    )


@question("From a product's row to the cache")
def cache_index(draw: Random) -> Question:
    heads, context, position = draw.randint(3, 6), draw.choice([16, 32, 100]), draw.randint(2, 15)
    part, head, column = draw.randint(1, 2), draw.randrange(1, heads), draw.randrange(64)
    width = 64 * heads
    row = part * width + 64 * head + column
    return Question(
        f"""A model has a width of {width}, and heads of width 64. One product gives {3 * width} outputs: the queries
        of all heads, then their keys, and then their values. The keys and the values each have a cache of
        heads × {context} positions × 64, stored row by row. At position {position}, output {row} goes into one of
        those caches. At what index? Everything counts from 0.""",
        Number((head * context + position) * 64 + column),
        f"""It is element {column} of the {"key" if part == 1 else "value"} of head {head}. So its index is
        ({head} × {context} + {position}) × 64 + {column}.""",
    )


@question("Reusing a buffer in a fused kernel")
def aliasing(draw: Random) -> Question:
    first, second, third = names = draw.sample(["x", "attended", "spare"], 3)
    source, residual, out = draw.choice(
        [
            (first, second, second),
            (first, first, second),
            (first, second, first),
            (first, first, first),
        ]
    )
    options = {"": "There is no race.", **{name: f"There is a race on `{name}`." for name in names}}
    races = source == out
    return Question(
        "`x`, `attended` and `spare` are separate arrays of 64 floats. Does this launch have a race?",
        one_of(options, out if races else ""),
        f"Every thread reads all of `{source}`, while other threads write their results there."
        if races
        else f"No thread writes `{source}`, and only its own thread uses each element of `{out}`.",
        Program(
            """
            __global__ void project(const float* w, const float* in,
                                    const float* residual, float* out) {
              const int row = blockIdx.x * blockDim.x + threadIdx.x;
              float sum = 0;
              for (int c = 0; c < 64; ++c) sum += w[row * 64 + c] * in[c];
              out[row] = residual[row] + sum;
            }""",
            f"project<<<2, 32>>>(w, {source}, {residual}, {out});",
            f"Array<float> w(4096, 1), {first}(64, 1), {second}(64, 2), {third}(64, 3);",
            Hazard("race") if races else None,
        ),
    )


@question("Finding a mistake from its symptoms")
def symptoms(draw: Random) -> Question:
    layers = draw.randint(3, 8)
    cases = {
        "The position's embedding is always that of position 0.": (
            "At position 0, everything is right. At later positions, row 0 is already wrong.",
            "Row 0 is only the sum of two embeddings, so no layer is involved.",
        ),
        "The scores are not divided by the square root of the head's width.": (
            "At position 0, everything is right. At later positions, row 0 is right and row 1 is wrong.",
            "With one key, the softmax is 1 whatever the score. The scale matters only from two keys on.",
        ),
        "The MLP leaves out its GELU.": (
            "At every position, position 0 included, row 0 is right and row 1 is wrong.",
            "The first layer is wrong even with one key, where the scores do not matter.",
        ),
        "Every layer uses the weights of the first layer.": (
            "At every position, rows 0 and 1 are right and row 2 is wrong.",
            "The code of a layer is right, since the first one works.",
        ),
        "The final norm is left out.": (
            "At every position, all the rows are right and the logits are wrong.",
            "Only the final norm and the last product come after the last row.",
        ),
    }
    right = draw.choice(list(cases))
    return Question(
        f"""A step of a model with {layers} layers saves its hidden states. Row 0 is the embedded token, and row *i*
        is the output of the first *i* layers. You compare them with a reference, on random weights.
        {cases[right][0]} Which one mistake explains that?""",
        one_of({case: case for case in cases}, right),
        cases[right][1],
    )


@question("Choosing the next optimisation", points=4)
def next_step(draw: Random) -> Question:
    size, rate = draw.choice([(250, 2500), (300, 3000), (200, 2000)])
    kernels = draw.choice([120, 150, 180])
    total = 100 + kernels + 20
    return Question(
        f"""A step is replayed as a graph of {kernels} kernels, and takes {total} µs. It reads {size} MB of weights,
        on a card whose memory moves {rate} GB/s. The same graph with empty kernels takes {kernels} µs. Assume
        that these costs add. Estimate the gain from each of these changes, and say which you would make first.

        1. Move the matrix-vector products to the tensor cores.
        2. Store the weights in 8 bits, and not in 16.
        3. Fuse kernels until only {kernels // 3} are left.""",
        Written(),
        f"""One point for each estimate, and one for a choice that follows from them.

        1. At most 20 µs, and probably nothing. The weights take 100 µs to read, and each is used only once.
        2. About 50 µs, at some cost in accuracy.
        3. About {kernels - kernels // 3} µs, with no loss of accuracy. This is the one to make first.""",
    )
