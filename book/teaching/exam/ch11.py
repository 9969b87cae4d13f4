"""Layer norm, its gradient, quantised weights and decoding."""

from math import sqrt
from random import Random

from exam.hardware import LANES, sectors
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


@question("A layer norm with spare lanes")
def spare_lanes(draw: Random) -> Question:
    mean, spread, columns = draw.randint(2, 6), draw.randint(1, 3), draw.choice([8, 16, 24])
    squares = columns * spread**2 + (32 - columns) * mean**2
    return Question(
        f"""A row has {columns} columns, whose values are {mean + spread} and {mean - spread} in turn. This kernel
        should normalise it, with no epsilon, gain or bias. It has a mistake. `warp_total` gives every lane the
        sum over the warp. What does the kernel store in `out[0]`?""",
        about(spread / sqrt(squares / columns)),
        f"""The mean is {mean}. Each of the {32 - columns} spare lanes then has a deviation of −{mean}, which should
        not count. So the squares add up to {squares}, and not to {columns * spread**2}. The right output is 1.""",
        Program(
            """
            __device__ float warp_total(float mine) {
              for (int gap = 16; gap > 0; gap /= 2) {
                mine += __shfl_xor_sync(0xffffffff, mine, gap);
              }
              return mine;
            }

            __global__ void normalise(const float* in, float* out, int columns) {
              const int c = threadIdx.x;
              const float x = c < columns ? in[c] : 0;
              const float deviation = x - warp_total(x) / columns;
              const float variance = warp_total(deviation * deviation) / columns;
              if (c < columns) out[c] = deviation / sqrtf(variance);
            }""",
            f"normalise<<<1, 32>>>(in, out, {columns});",
            f"""Array<float> in({columns}), out({columns});
            for (int c = 0; c < {columns}; ++c) in[c] = {mean} + (c % 2 ? -{spread} : {spread});""",
            Value("out[0]"),
        ),
    )


@question("A variance from the mean of the squares")
def cancellation(draw: Random) -> Question:
    mean = draw.choice([3000, 5000, 7000, 14_000, 20_000, 30_000])
    power = (mean * mean).bit_length() - 1
    return Question(
        f"""A row has a mean of {mean:,}, and a standard deviation of about 0.3. A kernel finds the mean of the
        squares and the square of the mean, each as a `float` with 24 bits of precision. It subtracts them to get
        the variance. What is the smallest result above 0 that this subtraction can give for values of that size?""",
        Number(2 ** (power - 23)),
        f"""Both numbers are about {mean * mean:,}, which is between 2^{power} and 2^{power + 1}. Floats there are
        2^{power - 23} apart, so a variance of about 0.09 is lost. Subtract the mean before squaring.""",
        hidden=[
            Program(
                "__global__ void gap(float* out, float x) { *out = nextafterf(x, INFINITY) - x; }",
                f"gap<<<1, 1>>>(out, {mean * mean}.0f);",
                "Array<float> out(1);",
                Value("out[0]"),
            )
        ],
    )


@question("The gradient of a layer norm")
def gradient(draw: Random) -> Question:
    mean, spread, i = draw.randint(5, 20), draw.choice([2, 4]), draw.randrange(4)
    signs, given = [-1, -1, 1, 1], draw.sample(range(1, 13), 4)
    row = [mean + spread * sign for sign in signs]
    plain, weighted = sum(given) / 4, sum(g * s for g, s in zip(given, signs)) / 4
    return Question(
        f"""A layer norm has a gain of 1 and no epsilon. It turns a row *x* into *y* = (*x* − mean) / σ. If *g* is
        the gradient of the loss with respect to *y*, then the gradient with respect to *x* is
        (*g* − mean(*g*) − *y* × mean(*g* × *y*)) / σ. Here *x* is {", ".join(map(str, row))}, and *g* is
        {", ".join(map(str, given))}. What is the gradient with respect to `x[{i}]`?""",
        about((given[i] - plain - signs[i] * weighted) / spread),
        f"""σ is {spread}, and *y* is −1, −1, 1, 1. So mean(*g*) is {plain:g}, and mean(*g* × *y*) is
        {weighted:g}.""",
        hidden=[
            Program(
                """
                __device__ double loss(const double* x, const double* g) {
                  const double mean = (x[0] + x[1] + x[2] + x[3]) / 4;
                  double squares = 0, sum = 0;
                  for (int c = 0; c < 4; ++c) {
                    squares += (x[c] - mean) * (x[c] - mean);
                    sum += g[c] * (x[c] - mean);
                  }
                  return sum / sqrt(squares / 4);
                }
                __global__ void difference(double* x, const double* g, int i, double* out) {
                  x[i] += 1e-4;
                  const double above = loss(x, g);
                  x[i] -= 2e-4;
                  *out = (above - loss(x, g)) / 2e-4;
                }""",
                f"difference<<<1, 1>>>(x, g, {i}, out);",
                f"""Array<double> x{{{", ".join(map(str, row))}}}, out(1);
                Array<double> g{{{", ".join(map(str, given))}}};""",
                Value("out[0]"),
            )
        ],
    )


@question("Two reductions in one kernel")
def two_reductions(draw: Random) -> Question:
    fault, warps = draw.choice(["", "", "reuse", "reuse", "early"]), draw.choice([2, 4, 8])
    second = "first" if fault == "reuse" else "second"
    options = {
        "": "There is no race.",
        "early": "A warp can read a partial sum before it has been stored.",
        "reuse": "A warp can overwrite a partial sum that another warp still has to read.",
        "absent": "Some lanes skip a shuffle that the others make.",
    }
    explanations = {
        "": "Each call has its own array, and a barrier between its stores and its loads.",
        "early": "`__syncwarp` holds only one warp, and the sums come from all of them.",
        "reuse": "Both calls use one array, and no barrier follows the first call's loads.",
    }
    return Question(
        "This kernel finds a row's mean, and then its variance. What is its hazard, if it has one?",
        one_of(options, fault),
        explanations[fault],
        Program(
            f"""
            __device__ float block_total(float mine, float* partial) {{
              for (int gap = 16; gap > 0; gap /= 2) {{
                mine += __shfl_xor_sync(0xffffffff, mine, gap);
              }}
              if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = mine;
              {"__syncwarp();" if fault == "early" else "__syncthreads();"}
              float total = 0;
              for (int w = 0; w < {warps}; ++w) total += partial[w];
              return total;
            }}

            __global__ void variance(const float* in, float* out) {{
              __shared__ float first[{warps}]{"" if fault == "reuse" else f", second[{warps}]"};
              const float x = in[threadIdx.x];
              const float d = x - block_total(x, first) / blockDim.x;
              out[threadIdx.x] = block_total(d * d, {second}) / blockDim.x;
            }}""",
            f"variance<<<1, {32 * warps}>>>(in, out);",
            f"Array<float> in({32 * warps}, 0, 1), out({32 * warps});",
            Hazard("race") if fault else None,
        ),
    )


@question("Unpacking a 4-bit weight")
def nibble(draw: Random) -> Question:
    digits, scales = draw.sample("012345679ABCDEF", 8), draw.sample([0.25, 0.5, 1.5, 2, 3], 3)
    j, word = draw.randrange(128, 384), "".join(digits)
    digit = int(digits[7 - j % 8], 16)
    return Question(
        f"""A row has 384 weights of 4 bits. Weight `j` is nibble `j % 8` of word `j / 8`, counted from the low end.
        Its value is the nibble minus 8, times the scale of its group of 128 weights. The scales are
        {", ".join(map(str, scales))}, and word {j // 8} is `0x{word}`. What is the value of weight {j}?""",
        Number((digit - 8) * scales[j // 128]),
        f"Nibble {j % 8} from the right is {digit}, and the weight is in group {j // 128}, counting from 0.",
        hidden=[
            Program(
                """
                __global__ void unpack(float* out, unsigned word, const float* scales, int j) {
                  *out = (static_cast<int>(word >> j % 8 * 4 & 15) - 8) * scales[j / 128];
                }""",
                f"unpack<<<1, 1>>>(out, 0x{word}u, scales, {j});",
                f"Array<float> out(1), scales{{{', '.join(map(str, scales))}}};",
                Value("out[0]"),
            )
        ],
    )


@question("Sectors of packed weights")
def packed_sectors(draw: Random) -> Question:
    team, columns = draw.choice([2, 4, 8, 16]), draw.choice([256, 512, 1024])
    stride = draw.choice([1, 4]) if team <= 8 else 1
    count = sectors(4 * (k // team * columns // 8 + k % team * stride) for k in LANES)
    return Question(
        """`words` holds a matrix with eight 4-bit weights in each word, and is aligned to 256 bytes. How many
        sectors of 32 bytes does the warp's load touch?""",
        Number(count),
        f"""The warp covers {32 // team} rows. In each, its {team} lanes lie within the first
        {4 * ((team - 1) * stride + 1)} bytes, and a row starts at a multiple of 32 bytes.""",
        Program(
            """
            __global__ void flip(unsigned* words, int columns, int team, int stride) {
              const int row = threadIdx.x / team;
              words[row * (columns / 8) + threadIdx.x % team * stride] ^= 0x88888888;
            }""",
            f"flip<<<1, 32>>>(words, {columns}, {team}, {stride});",
            "Array<unsigned> words(2048);",
            Metric("Sectors/Req"),
        ),
    )


@question("The speed limit of decoding")
def decoding(draw: Random) -> Question:
    weights, group, rate = draw.choice([3, 7, 13]), draw.choice([32, 64]), draw.choice([300, 1000])
    layers, length = draw.choice([24, 32]), draw.choice([2000, 4000, 8000])
    packed, cache = weights * (0.5 + 2 / group), layers * 2 * 16 * 128 * length * 2 / 1e9
    return Question(
        f"""A model has {weights} billion weights of 4 bits, with a 16-bit scale for each {group} weights. It
        has {layers} layers, each with 16 heads of width 128. Its cache holds the keys and values of {length:,}
        positions, as halves. Each token reads all the weights and the whole cache once. At {rate} GB/s, how many
        tokens per second are possible?""",
        about(rate / (packed + cache)),
        f"The weights and their scales are {packed:.4g} GB, and the cache is {cache:.4g} GB.",
    )


@question("Merging the splits of a cache")
def splits(draw: Random) -> Question:
    top = draw.randint(5, 40)
    parts = [
        (top - gap, draw.choice([4, 8, 12]), 10 * draw.randint(1, 9))
        for gap in draw.sample(range(3), 3)
    ]
    weights = [total * 2.0 ** (largest - top) for largest, total, _ in parts]
    return Question(
        "Three blocks share the cache of one attention head. The softmax uses base 2. Each block reports "
        "its largest score *m*, its sum *s* of 2<sup>score − *m*</sup>, and its own output, which is already "
        "divided by *s*. What is the output of the whole head?\n\n| *m* | *s* | Output |\n|---|---|---|\n"
        + "\n".join(f"| {largest} | {total} | {output} |" for largest, total, output in parts),
        about(sum(weight * part[2] for weight, part in zip(weights, parts)) / sum(weights)),
        f"""Convert each sum to the largest *m*, which gives {", ".join(f"{weight:g}" for weight in weights)}. The
        result is the mean of the three outputs, with those weights.""",
    )


@question("A repeatable gradient of the gain", points=4)
def gain_gradient(draw: Random) -> Question:
    columns, slots = draw.choice([768, 1024, 4096]), draw.choice([256, 512])
    return Question(
        f"""The gradient of a layer norm's gain is a sum over all the rows, for each of {columns} columns. There may
        be millions of rows. You have scratch memory for {slots} floats per column. Design kernels that use the
        whole card, and that give the same bits on every run. Say how the rows are divided, how the threads are
        laid out, and how the parts are combined. Why is `atomicAdd` not enough?""",
        Written(),
        f"""One point each.

        - At most {slots} blocks, or groups of blocks, each take a fixed set of rows in a fixed order.
        - Neighbouring threads take neighbouring columns, so the loads are coalesced.
        - Each writes its own row of scratch. A second kernel adds those rows in a fixed order.
        - Atomics come in an order that varies, and the rounding of floats depends on the order.""",
    )
