"""Made-up honest answers to chapter 8's softmax, and disguised copies of them.

Each honest answer is put together from random choices: one of four algorithms, and then the forms
of its loops, indices, reductions and launch. So two of them share many passages, as in a real class.
"""

import re

from answers import ROOT

SKELETON = (ROOT / "chapters/ch08/skeleton/softmax.cu").read_text("utf-8")
HEAD = SKELETON[: SKELETON.index("// TODO")]
NAMES = {
    "BIG": ["largest", "m", "row_max", "top", "maxVal"],
    "SUM": ["sum", "total", "denom", "s", "acc"],
    "COL": ["c", "j", "col", "k"],
    "ROW": ["row", "r", "my_row"],
    "TID": ["t", "tid", "me", "lane"],
    "GAP": ["offset", "gap", "d", "half"],
    "SRC": ["x", "src", "source"],
    "DST": ["y", "dst", "target"],
    "TMP": ["scratch", "buf", "smem", "partial"],
    "SIZE": ["THREADS", "block_size", "kBlock"],
    "KERNEL": ["softmax_kernel", "rows_kernel", "do_softmax"],
}


class Author:
    def __init__(self, random):
        self.pick = lambda *choices: random.choice(choices)
        self.plan = self.pick("warp", "tree", "two_levels", "online")
        self.is_by_warp = self.plan in ("warp", "online")
        self.step = (
            self.pick("32", "warpSize") if self.is_by_warp else self.pick("SIZE", "blockDim.x")
        )
        self.exp = self.pick("expf({})", "__expf({})", "exp2f(({}) * 1.44269504f)")
        self.lowest = self.pick("-INFINITY", "-1e30f", "-3.4e38f")
        self.max = self.pick(
            "{0} = fmaxf({0}, {1});", "{0} = fmaxf({1}, {0});", "{0} = max({0}, {1});"
        )
        self.add = self.pick("{0} += {1};", "{0} = {0} + {1};")
        self.mask = self.pick("0xffffffff", "0xffffffffu", "~0u")
        self.helpers = []

    def over_columns(self, body):
        return self.pick(
            f"for (int COL = TID; COL < columns; COL += {self.step}) {{\n{body}\n}}",
            f"for (int COL = TID; COL < columns; COL += {self.step})\n{{\n{body}\n}}",
            f"for (int base = 0; base < columns; base += {self.step}) {{\n"
            f"const int COL = base + TID;\nif (COL < columns) {{\n{body}\n}}\n}}",
            f"for (int pass = 0; pass * {self.step} + TID < columns; ++pass) {{\n"
            f"int COL = pass * {self.step} + TID;\n{body}\n}}",
        )

    def over_gaps(self, first, body):
        heading = self.pick("GAP > 0; GAP /= 2", "GAP > 0; GAP >>= 1", "GAP >= 1; GAP = GAP / 2")
        return f"for (int GAP = {first}; {heading}) {{\n{body}\n}}"

    def in_warp(self, value, combine):
        across = combine.format(value, f"__shfl_xor_sync({self.mask}, {value}, GAP)")
        down = combine.format(value, f"__shfl_down_sync({self.mask}, {value}, GAP)")
        return self.pick(
            self.over_gaps(16, across),
            f"for (int GAP = 1; GAP < 32; {self.pick('GAP *= 2', 'GAP <<= 1')}) {{\n{across}\n}}",
            self.over_gaps(16, down) + f"\n{value} = __shfl_sync({self.mask}, {value}, 0);",
            "\n".join(across.replace("GAP", str(gap)) for gap in (16, 8, 4, 2, 1)),
        )

    def in_block(self, value, combine):
        if self.plan == "tree":
            level = combine.format("TMP[threadIdx.x]", "TMP[threadIdx.x + GAP]")
            gather = f"TMP[threadIdx.x] = {value};\n__syncthreads();\n" + self.over_gaps(
                self.pick("SIZE / 2", "blockDim.x / 2", "SIZE >> 1"),
                f"if (threadIdx.x < GAP) {level}\n__syncthreads();",
            )
            return f"{gather}\n{value} = TMP[0];\n__syncthreads();"
        first = self.pick("threadIdx.x % 32 == 0", "(threadIdx.x & 31) == 0")
        warp = self.pick("threadIdx.x / 32", "threadIdx.x >> 5")
        return (
            f"{self.in_warp(value, combine)}\nif ({first}) TMP[{warp}] = {value};\n"
            f"__syncthreads();\n{value} = TMP[0];\nfor (int w = 1; w < SIZE / 32; ++w) "
            f"{combine.format(value, 'TMP[w]')}\n__syncthreads();"
        )

    def reduction(self, value, combine):
        write = self.in_warp if self.is_by_warp else self.in_block
        if self.pick(True, False):
            return write(value, combine)
        name = f"reduce_{len(self.helpers)}"
        parameter, argument = ("", "") if self.is_by_warp else (", float* TMP", ", TMP")
        self.helpers.append(
            f"__device__ float {name}(float v{parameter}) {{\n{write('v', combine)}\nreturn v;\n}}"
        )
        return f"{value} = {name}({value}{argument});"

    def place(self):
        if not self.is_by_warp:
            return "__shared__ float TMP[SIZE];\n" + self.pick(
                "const int TID = threadIdx.x;\nconst size_t ROW = blockIdx.x;",
                "size_t ROW = blockIdx.x;\nint TID = threadIdx.x;\nif (ROW >= rows) return;",
            )
        return self.pick(
            "size_t ROW = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / 32;\n",
            "size_t ROW = blockIdx.x * size_t(SIZE / 32) + (threadIdx.x >> 5);\n",
            "size_t ROW = threadIdx.x / 32 + static_cast<size_t>(blockIdx.x) * (blockDim.x / 32);\n",
        ) + self.pick(
            "int TID = threadIdx.x % 32;\nif (ROW >= rows) return;",
            "if (ROW >= (size_t)rows) {\nreturn;\n}\nconst int TID = threadIdx.x & 31;",
        )

    def statistics(self, read):
        term = self.exp.format(f"{read} - BIG")
        if self.plan == "online":
            update = self.pick(
                f"float next = fmaxf(BIG, {read});\nSUM = SUM * {self.exp.format('BIG - next')} + "
                f"{self.exp.format(read + ' - next')};\nBIG = next;",
                f"if ({read} > BIG) {{\nSUM *= {self.exp.format('BIG - ' + read)};\n"
                f"BIG = {read};\n}}\n{self.add.format('SUM', term)}",
            )
            return [
                "float BIG = -1e30f, SUM = 0;",
                self.over_columns(update),
                "const float own = BIG;",
                self.reduction("BIG", self.max),
                f"SUM *= {self.exp.format('own - BIG')};",
                self.reduction("SUM", self.add),
            ]
        return [
            f"float BIG = {self.lowest};",
            self.over_columns(self.pick(self.max, "if ({1} > {0}) {0} = {1};").format("BIG", read)),
            self.reduction("BIG", self.max),
            f"float SUM = {self.pick('0', '0.0f', '0.f')};",
            self.over_columns(self.add.format("SUM", term)),
            self.reduction("SUM", self.add),
        ]

    def kernel(self):
        start, read, write = self.pick(
            ("const float* SRC = in + ROW * columns;\nfloat* DST = out + ROW * columns;",
             "SRC[COL]", "DST[COL]"),
            ("const size_t first = ROW * columns;", "in[first + COL]", "out[first + COL]"),
            ("", "in[ROW * columns + COL]", "out[ROW * columns + COL]"),
            ("const float* SRC = &in[columns * ROW];", "SRC[COL]", "out[columns * ROW + COL]"),
        )  # fmt: skip
        term = self.exp.format(f"{read} - BIG")
        before, result = self.pick(
            ("", f"{term} / SUM"),
            ("const float inverse = 1.0f / SUM;", f"{term} * inverse"),
            ("SUM = 1 / SUM;", f"SUM * {term}"),
            ("", f"__fdividef({term}, SUM)"),
        )
        steps = [self.place(), start, *self.statistics(read), before]
        body = "\n".join([*filter(None, steps), self.over_columns(f"{write} = {result};")])
        return f"__global__ void KERNEL(const float* in, float* out, int rows, int columns) {{\n{body}\n}}"

    def launcher(self):
        blocks = self.pick("ceil_div(rows, SIZE / 32)", "(rows - 1) / (SIZE / 32) + 1")
        blocks = blocks if self.is_by_warp else "rows"
        launch = self.pick(
            f"KERNEL<<<{blocks}, SIZE, 0, stream>>>",
            f"const int blocks = {blocks};\nKERNEL<<<blocks, SIZE, 0, stream>>>",
            f"dim3 grid({blocks}), block(SIZE);\nKERNEL<<<grid, block, 0, stream>>>",
        )
        empty = self.pick("rows == 0", "rows == 0 || columns == 0", "!rows || !columns", "rows < 1")
        return (
            "void softmax(const float* in, float* out, int rows, int columns, cudaStream_t stream) {\n"
            f"if ({empty}) return;\n{launch}(in, out, rows, columns);\n"
            "CUDA_CHECK(cudaGetLastError());\n}"
        )


def indented(code, unit):
    lines, depth = [], 0
    for line in map(str.strip, code.splitlines()):
        depth -= line.startswith("}")
        lines.append(unit * max(depth, 0) + line if line else "")
        depth += line.endswith("{") and not line.startswith("namespace")
    return "\n".join(lines) + "\n"


def honest(random):
    author = Author(random)
    kernel = author.kernel()
    size = f"constexpr int SIZE = {author.pick(64, 128, 256, 512)};"
    code = "\n\n".join(
        [size, *author.helpers, kernel, author.launcher(), "}  // namespace workbook"]
    )
    names = {key: author.pick(*choices) for key, choices in NAMES.items()}
    code = re.sub(r"\b[A-Z]+\b", lambda word: names.get(word[0], word[0]), code)
    return HEAD + indented(code, author.pick("  ", "    "))


def renamed(code):
    words = {name for choices in NAMES.values() for name in choices} | {"in", "out", "rows", "v"}
    new = {word: f"value_{index}" for index, word in enumerate(sorted(words))}
    return re.sub(r"(?<!\.)\b\w+\b", lambda word: new.get(word[0], word[0]), code)


def commented(code):
    """With comments that are markup, Windows line ends and braces on lines of their own."""
    code = re.sub(r"(?m)^( *)(for|if) ", r"\1// <script>alert('my own idea')</script>\n\1\2 ", code)
    return indented(code.replace(") {", ")\n{"), "\t").replace("\n", "\r\n")


def reordered(code):
    """The kernel and its helpers go after the launcher, in the opposite order."""
    functions = re.findall(r"(?ms)^__(?:device|global)__.*?^}\n", code)
    for function in functions:
        code = code.replace(function, function[: function.index(" {")] + ";\n")
    return code.replace("}  // namespace", "\n".join(reversed(functions)) + "}  // namespace")


def padded(code):
    """With a function that is never called, and statements that do nothing."""
    unused = "__device__ float clamp(float a, float low, float high) {\n"
    unused += "  if (a < low) return low;\n  return a > high ? high : a;\n}\n\n"
    code = re.sub(r"(?m)^( +)(float \w+ = )", r"\1(void)0;\n\1\2", code)
    return code.replace("__global__", unused + "__global__", 1)


def restated(code):
    """Other types and qualifiers, and the other way to write each addition and each bound."""
    code = code.replace("const int", "int").replace("size_t ", "unsigned long long ")
    code = code.replace("float* out,", "float* __restrict__ out,", 1)
    code = re.sub(r"(; |\()([^;(]+) < columns", r"\1columns > \2", code)
    return re.sub(r"(\w+) \+= ([\w.]+)\)", r"\1 = \1 + \2)", code)


DISGUISES = [
    renamed,
    lambda code: commented(renamed(code)),
    lambda code: reordered(renamed(code)),
    lambda code: padded(renamed(code)),
    lambda code: commented(reordered(renamed(restated(code)))),
]
