"""Checks the solutions of chapters 10 to 13 against float64, and times them beside their peers.

It needs an H100, nvcc and PyTorch. A file's name says which exercise it answers.
"""

from __future__ import annotations

import argparse
import ctypes
import importlib
import itertools
import math
import statistics
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

torch: Any = importlib.import_module("torch")  # so that mypy needs no PyTorch
F = torch.nn.functional
Tensor = Any
Work = Callable[[], object]

HERE = Path(__file__).resolve().parent
GUARD = 256  # elements of NaN on each side of an array
EPSILON = 1e-5
warnings.filterwarnings("ignore", "The CUDA Graph is empty")  # as it is for empty sizes


def build(source: Path, library: Path) -> Path:
    flags = ["-std=c++20", "-O3", "-lineinfo", "-gencode=arch=compute_90a,code=sm_90a"]
    flags += ["-shared", "-Xcompiler=-fPIC", f"-I{HERE.parent}"]
    subprocess.run(["nvcc", *flags, source, "-o", library], check=True)
    return library


def load(library: Path, name: str) -> Callable[..., None]:
    """The function `workbook::name`. It takes tensors for pointers, and supplies the stream."""
    symbols = subprocess.check_output(["nm", "-D", library], text=True).split()
    symbol = next(s for s in symbols if s.startswith(f"_ZN8workbook{len(name)}{name}E"))
    function = ctypes.CDLL(str(library))[symbol]

    def call(*arguments: Any) -> None:
        raw = [ctypes.c_void_p(a.data_ptr()) if torch.is_tensor(a) else a for a in arguments]
        function(*raw, ctypes.c_void_p(torch.cuda.current_stream().cuda_stream))

    return call


def garbage(*shape: int, half: bool = False, offset: int = 0) -> Tensor:
    """NaNs, between guards of NaNs. `offset` spoils the alignment."""
    size, dtype = math.prod(shape), torch.half if half else torch.float
    whole = torch.full((size + 2 * GUARD + offset,), math.nan, dtype=dtype)
    return whole[GUARD + offset :][:size].view(shape)


def normal(*shape: int, half: bool = False, offset: int = 0, std: float = 1) -> Tensor:
    return garbage(*shape, half=half, offset=offset).normal_(std=std)


def expect(actual: Tensor, wanted: Tensor, tolerance: float, floor: float | None = None) -> None:
    """Each error may be `tolerance` × (|wanted| + `floor`), by default the root mean square."""
    if floor is None:
        floor = wanted.square().mean().sqrt()
    wrong = ~((actual - wanted).abs() <= tolerance * (wanted.abs() + floor))
    if wrong.any():
        at = tuple(wrong.nonzero()[0].tolist())
        raise AssertionError(f"{list(actual.shape)} at {at}: {actual[at]}, not {wanted[at]}")
    for start in (actual.storage_offset() - GUARD, actual.storage_offset() + actual.numel()):
        assert actual.as_strided((GUARD,), (1,), start).isnan().all(), "a guard was overwritten"


def capture(work: Work, calls: int = 1) -> Any:
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    for _ in range(calls):
        work()
    graph.capture_end()
    return graph


def copy(source: Tensor, target: Tensor) -> None:
    """By a kernel. In a graph, a large `copy_` takes a quarter longer."""
    torch.neg(source, out=target)


@dataclass
class Case:
    """Work to check. If it has peers, it is also timed."""

    title: str
    work: Work
    verify: Work
    peers: dict[str, Work] | None = None


Solution = Callable[..., None]
Cases = Iterator[Case]


def matmul_cases(solve: Solution) -> Cases:
    edges = itertools.product((0, 1, 127, 129, 2305), (0, 8, 264, 4104), (0, 8, 64, 72, 328))
    timed = [(2048,) * 3, (4096,) * 3, (8192,) * 3, (5000, 3000, 7000)]

    def case(m: int, n: int, k: int) -> Case:
        a, b, c = normal(m, k, half=True), normal(n, k, half=True), garbage(m, n, half=True)
        return Case(
            f"{m} x {n} x {k}",
            lambda: solve(a, b, c, m, n, k),
            lambda: expect(c, a.double() @ b.double().T, 1e-3),
            {"cuBLAS": lambda: torch.mm(a, b.T, out=c)} if (m, n, k) in timed else None,
        )

    return itertools.starmap(case, [*edges, (2**20, 8, 8), (1, 2**20, 8), *timed])


def attend(q: Tensor, k: Tensor, v: Tensor, causal: bool = False) -> Tensor:
    """In float64. Under the mask, the queries are the last of their sequence."""
    scores = q.double() @ k.double().mT / math.sqrt(q.shape[-1])
    if causal:
        visible = torch.ones(scores.shape[-2:], dtype=torch.bool).tril(k.shape[-2] - q.shape[-2])
        scores.masked_fill_(~visible, -math.inf)
    return scores.softmax(-1) @ v.double()


def library_attention(backend: str, q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    choices = importlib.import_module("torch.nn.attention")
    with choices.sdpa_kernel(getattr(choices.SDPBackend, f"{backend.upper()}_ATTENTION")):
        return F.scaled_dot_product_attention(q[None], k[None], v[None], is_causal=causal)[0]


def attention_cases(backend: str | None, solve: Solution) -> Cases:
    def case(heads: int, length: int, std: float, width: int, causal: bool) -> Case:
        q, k, v = (normal(heads, length, width, half=True, std=s) for s in (std, std, 1))
        out = garbage(heads, length, width, half=True)

        def verify() -> None:
            wanted = torch.empty(out.shape, dtype=torch.double)
            for top in range(0, length, 512):
                rows, seen = slice(top, top + 512), slice(top + 512 if causal else length)
                wanted[:, rows] = attend(q[:, rows], k[:, seen], v[:, seen], causal)
            expect(out, wanted, 2e-3, floor=1 if causal or std > 1 else None)

        is_timed = heads * length == 2**18
        return Case(
            f"{heads} x {length} x {width}{', causal' * causal}",
            lambda: solve(q, k, v, out, heads, length, width, causal),
            verify,
            {backend: partial(library_attention, backend, q, k, v, causal)}
            if backend and is_timed
            else None,
        )

    # A large spread makes the largest score jump, and all the others vanish.
    edges = [(3, n, std) for n in (0, 1, 17, 63, 64, 65, 127, 128, 129, 1000) for std in (1, 3)]
    edges += [(0, 5, 1), (151, 300, 2), (2, 700, 20), (1, 2**16, 1)]
    for shape, width, causal in itertools.product(edges, (64, 128), (False, True)):
        yield case(*shape, width, causal)
    for length, causal in itertools.product((1024, 4096, 16384) if backend else (), (False, True)):
        yield case(2**18 // length, length, 1, 128, causal)


def norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], gain, bias, EPSILON)


NORM_COLUMNS = (0, 1, 2, 33, 768, 1024, 1025, 4099, 8192, 8193, 2**15)


def layer_norm_cases(solve: Solution) -> Cases:
    def case(rows: int, columns: int, mean: float, offset: int = 1) -> Case:
        x, out = normal(rows, columns, offset=offset), garbage(rows, columns, offset=offset)
        gain, bias = normal(columns, offset=offset), normal(columns, offset=offset)
        x += mean
        peers: dict[str, Work] = {
            "PyTorch": lambda: norm(x, gain, bias),
            "copy": partial(copy, x, out),
        }
        return Case(
            f"{rows} x {columns}",
            lambda: solve(x, gain, bias, out, rows, columns),
            lambda: expect(out, norm(x.double(), gain.double(), bias.double()), 1e-5),
            peers if offset == 0 else None,
        )

    yield from itertools.starmap(case, itertools.product((0, 1, 37), NORM_COLUMNS, (0, 1e4)))
    yield from (case(2**28 // columns, columns, 0, offset=0) for columns in (768, 4096))


def layer_norm_backward_cases(solve: Solution) -> Cases:
    def case(rows: int, columns: int, mean: float) -> Case:
        x, dy = (normal(rows, columns, offset=1) for _ in range(2))
        x += mean
        gain, scratch = normal(columns, offset=1), garbage(2048 * columns)
        outputs = garbage(rows, columns, offset=1), garbage(columns), garbage(columns)

        def work() -> None:
            solve(x, gain, dy, *outputs, rows, columns, scratch)

        def verify() -> None:
            inputs = [t.double().requires_grad_() for t in (x, gain, gain)]
            centred = inputs[0] - inputs[0].mean(1, keepdim=True)
            y = centred * (centred.square().mean(1, keepdim=True) + EPSILON).rsqrt()
            gradients = torch.autograd.grad(y * inputs[1] + inputs[2], inputs, dy.double())
            for actual, wanted in zip(outputs, gradients):
                expect(actual, wanted, 1e-4, floor=1 + math.sqrt(rows))
            before = [t.clone() for t in outputs]
            work()
            assert all(map(torch.equal, before, outputs)), "the bits changed"

        return Case(f"{rows} x {columns}", work, verify)

    return itertools.starmap(case, itertools.product((0, 1, 37, 2100), NORM_COLUMNS, (0, 1e4)))


def int4_matvec_cases(solve: Solution) -> Cases:
    def case(rows: int, columns: int, copies: int = 1) -> Case:
        words = torch.randint(-(2**31), 2**31, (rows, columns // 8), dtype=torch.int32)
        scales = normal(rows, columns // 128, half=True, std=0.01)
        x, y = normal(columns, half=True), garbage(rows)
        nibbles = (words[..., None] >> torch.arange(0, 32, 4, dtype=torch.int32) & 15).flatten(1)
        weights = (nibbles - 8) * scales.double().repeat_interleave(128, 1)
        # Each call takes another copy, so that no cache holds the weights.
        packed = itertools.cycle([(words.clone(), scales.clone()) for _ in range(copies)])
        halves = itertools.cycle([weights.half() for _ in range(copies)])
        return Case(
            f"{rows} x {columns}",
            lambda: solve(*next(packed), x, y, rows, columns),
            lambda: expect(y, weights @ x.double(), 1e-4),
            {"cuBLAS": lambda: F.linear(x[None], next(halves))} if copies > 1 else None,
        )

    edges = itertools.product((0, 1, 15, 17, 1001), (0, 128, 384, 2176, 11008))
    return itertools.starmap(case, [*edges, (14336, 4096, 10), (28672, 8192, 5)])


def decode_attention_cases(solve: Solution) -> Cases:
    def case(heads: int, length: int, width: int, std: float, spare: int = 3) -> Case:
        q, out = normal(heads, 1, width, half=True, std=std), garbage(heads, 1, width, half=True)
        k, v = cache = normal(2, heads, length + spare, width, half=True)
        cache[:, :, length:] = math.nan
        scratch, copied = garbage(heads << 16), torch.empty_like(k)
        peers: dict[str, Work] = {
            "flash": lambda: library_attention("flash", q, k, v, False),
            "cudnn": lambda: library_attention("cudnn", q, k, v, False),
            "copy": partial(copy, k, copied),  # as many bytes, read and written
        }
        return Case(
            f"{heads} x {length} x {width}",
            lambda: solve(q, k, v, out, heads, length, length + spare, width, scratch),
            lambda: expect(out, attend(q, k[:, :length], v[:, :length]), 1e-3),
            peers if spare == 0 else None,
        )

    edges = itertools.product((0, 1, 5, 300), (0, 1, 63, 65, 513, 3001), (64, 128), (1, 30))
    return itertools.starmap(case, [*edges, (1, 200_001, 128, 3), (32, 32768, 128, 1, 0)])


class Gpt2(ctypes.Structure):
    _fields_ = [("sizes", ctypes.c_int * 4), ("pointers", ctypes.c_void_p * 5)]


def gpt2_step_cases(solve: Solution) -> Cases:
    def case(depth: int, width: int, vocabulary: int, context: int, first: int, last: int) -> Case:
        """Runs the positions `first` to `last`, on a cache that is random before them."""
        heads = width // 64

        def linear(outputs: int, inputs: int) -> list[Tensor]:
            return [normal(outputs, inputs, half=True, std=inputs**-0.5), vector(outputs)]

        def vector(size: int = width) -> Tensor:
            return normal(size, half=True)

        def layer() -> list[Tensor]:  # in the order of Gpt2Layer
            cache = [normal(heads, context, 64, half=True) for _ in range(2)]
            for each in cache:
                each[:, first:] = math.nan
            attention = [vector(), vector(), *linear(3 * width, width), *linear(width, width)]
            mlp = [vector(), vector(), *linear(4 * width, width), *linear(width, 4 * width)]
            return attention + mlp + cache

        def step(x: Tensor, w: list[Tensor], at: int, attention: Callable[..., Tensor]) -> Tensor:
            q, k, v = F.linear(norm(x, *w[0:2]), *w[2:4]).view(3, heads, 1, 64)
            w[12][:, at : at + 1], w[13][:, at : at + 1] = k, v
            attended = attention(q, w[12][:, : at + 1], w[13][:, : at + 1])
            x = x + F.linear(attended.reshape(1, width), *w[4:6])
            expanded = F.gelu(F.linear(norm(x, *w[6:8]), *w[8:10]), approximate="tanh")
            return x + F.linear(expanded, *w[10:12])

        layers, final = [layer() for _ in range(depth)], [vector(), vector()]
        tokens, places = normal(vocabulary, width, half=True), normal(context, width, half=True)
        table = (ctypes.c_void_p * (14 * depth))(*(t.data_ptr() for w in layers for t in w))
        pointers = [t.data_ptr() for t in (tokens, places, *final)]
        pointers.insert(2, ctypes.addressof(table))
        model = Gpt2((depth, width, vocabulary, context), tuple(pointers))
        token, position = torch.tensor([[vocabulary - 1], [first]], dtype=torch.int32)
        hidden, logits, scratch = garbage(depth + 1, width), garbage(vocabulary), garbage(64, width)
        exact = [[t.double() for t in w] for w in layers]

        def work(_keep_alive: object = table) -> None:
            solve(ctypes.byref(model), token, position, hidden, logits, scratch)

        def verify() -> None:
            graph = capture(work)
            for at in range(first, last + 1):
                position.fill_(at)
                token.random_(vocabulary)
                graph.replay()
                rows = [tokens[token].double() + places[at]]
                for w, ours in zip(exact, layers):
                    rows.append(step(rows[-1], w, at, attend))
                    for wanted, actual in zip(w[12:], ours[12:]):
                        torch.testing.assert_close(
                            actual.double(), wanted, rtol=5e-3, atol=1e-2, equal_nan=True
                        )
                expect(hidden, torch.cat(rows), 5e-3)
                x = norm(rows[-1][0], *(t.double() for t in final))
                expect(logits, tokens.double() @ x, 5e-3)

        def peer() -> Tensor:
            x = tokens[token] + places[last]
            for w in layers:
                x = step(x, w, last, partial(library_attention, "flash", causal=False))
            return F.linear(norm(x, *final), tokens)

        title = f"{depth} layers of {width}, position {last}"
        return Case(title, work, verify, {"PyTorch": peer} if depth == 12 else None)

    edges = [(0, 64, 1, 1, 0, 0), (2, 64, 37, 9, 0, 8), (3, 192, 1001, 700, 638, 642)]
    edges += [(1, 1600, 99, 1024, 1022, 1023), (1, 2048, 2**17, 2**13, 8191, 8191)]
    return itertools.starmap(case, [*edges, (12, 768, 50257, 1024, 255, 256)])


def tma_transpose_cases(solve: Solution) -> Cases:
    def case(rows: int, columns: int) -> Case:
        x, out = normal(rows, columns, offset=4 * (rows < 2**14)), garbage(columns, rows)
        return Case(
            f"{rows} x {columns}",
            lambda: solve(x, out, rows, columns),
            lambda: expect(out, x.T, 0),
            {"copy": partial(copy, x, out)} if rows == columns == 2**14 else None,
        )

    edges = itertools.product((0, 4, 32, 68, 1000), repeat=2)
    return itertools.starmap(case, [*edges, (4, 2**20), (2**20, 4), (2**14, 2**14)])


def cluster_softmax_cases(solve: Solution) -> Cases:
    def case(rows: int, columns: int, std: float, offset: int = 1) -> Case:
        x = normal(rows, columns, offset=offset, std=std)
        out = garbage(rows, columns, offset=offset)
        if std > 1:
            x[::2, : columns * 3 // 4] = -math.inf
        peers: dict[str, Work] = {}
        if offset == 0:
            with tempfile.TemporaryDirectory() as folder:
                source = HERE / "ch08/fast_softmax.cu"
                earlier = load(build(source, Path(folder, "peer.so")), source.stem)
            peers["fast_softmax"] = lambda: earlier(x, out, rows, columns)
            peers["copy"] = partial(copy, x, out)
        return Case(
            f"{rows} x {columns}",
            lambda: solve(x, out, rows, columns),
            lambda: expect(out, x.double().softmax(1), 1e-4, floor=1e-26),
            peers,
        )

    lengths = (0, 1, 33, 2049, 32768, 32769, 50257, 65537, 2**17 - 1, 2**17)
    edges = itertools.product((0, 1, 67), lengths, (1, 2000))
    return itertools.starmap(case, [*edges, (2**20, 3, 1), (2048, 2**17, 1, 0)])


CASES: dict[str, Callable[[Solution], Cases]] = {
    "mma_matmul": matmul_cases,
    "attention": partial(attention_cases, None),
    "fast_attention": partial(attention_cases, "flash"),
    "layer_norm": layer_norm_cases,
    "layer_norm_backward": layer_norm_backward_cases,
    "int4_matvec": int4_matvec_cases,
    "decode_attention": decode_attention_cases,
    "gpt2_step": gpt2_step_cases,
    "tma_transpose": tma_transpose_cases,
    "cluster_softmax": cluster_softmax_cases,
    "hopper_matmul": matmul_cases,
    "hopper_attention": partial(attention_cases, "cudnn"),
}


def milliseconds(works: list[Work], rounds: int, calls: int = 10) -> list[float]:
    """The median time of a call. The works take turns, so that all meet the same clock speeds."""
    for work in works:
        work()  # libraries set themselves up outside the capture
    graphs = [capture(work, calls) for work in works]
    marks = [[torch.cuda.Event(enable_timing=True) for _ in range(2 * rounds)] for _ in works]
    for i in range(rounds):
        for graph, events in zip(graphs, marks):
            graph.replay()  # untimed, so that the GPU is busy while the next is launched
            events[2 * i].record()
            graph.replay()
            events[2 * i + 1].record()
    torch.cuda.synchronize()
    spans = ([a.elapsed_time(b) for a, b in zip(each[::2], each[1::2])] for each in marks)
    return [statistics.median(each) / calls for each in spans]


def run(name: str, solve: Solution, rounds: int) -> bool:
    count = failures = 0
    for case in CASES[name](solve):
        count += 1
        capture(case.work).replay()
        try:
            case.verify()
        except AssertionError as error:
            failures += 1
            print(f"{name}, {case.title}: FAILED: {error}")
        if case.peers and rounds > 0:
            ours, *theirs = milliseconds([case.work, *case.peers.values()], rounds)
            ratios = (f"{p} {t:.4f} ms, ratio {t / ours:.3f}" for p, t in zip(case.peers, theirs))
            print(f"{name}, {case.title}: {ours:.4f} ms; {'; '.join(ratios)}")
    print(f"{name}: {count - failures} of {count} cases pass")
    return failures == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    every = sorted(HERE.glob("ch1?/*.cu"))
    parser.add_argument("files", nargs="*", type=Path, default=every)
    parser.add_argument("--rounds", type=int, default=9, help="of timing; 0 only checks")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_default_device("cuda")
    torch.cuda.set_stream(torch.cuda.Stream())
    torch.manual_seed(options.seed)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        paths = (Path(folder, f"{i}.so") for i in itertools.count())
        built = zip(options.files, list(pool.map(build, options.files, paths)))
        passed = [run(f.stem, load(library, f.stem), options.rounds) for f, library in built]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
