"""Times PyTorch's kernels, as time_from_graphs() times ours.

    pytorch_peers.py SAMPLES FUNCTION SIZES...

Each SIZES is the function's arguments, with commas between them. It gets a line of output:
"timed", the sizes, and each sample's seconds.
"""

import importlib
import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

try:
    torch: Any = importlib.import_module("torch")  # so that mypy needs no PyTorch
except ModuleNotFoundError:
    sys.exit("python3 has no torch")
F = torch.nn.functional
Tensor = Any
Work = Callable[[], Tensor]

GRAPH_SECONDS = 0.002


def uniform(*shape: int, spread: float = 1) -> Tensor:
    return torch.empty(shape).uniform_(-spread, spread)


def expect(found: Tensor, wanted: Tensor, absolute: float) -> None:
    if not torch.allclose(found.double(), wanted, rtol=2**-9, atol=absolute):
        sys.exit("its result is wrong")


def softmax(rows: int, columns: int) -> Work:
    x = uniform(rows, columns, spread=5)
    expect(x.softmax(1)[-1], x[-1].double().softmax(0), 0)
    return lambda: x.softmax(1)


def norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], gain, bias)


def layer_norm(rows: int, columns: int) -> Work:
    x, gain, bias = uniform(rows, columns), uniform(columns), uniform(columns)
    expect(norm(x, gain, bias)[-1], norm(x[-1].double(), gain.double(), bias.double()), 1e-4)
    return lambda: norm(x, gain, bias)


def attend(backend: str, q: Tensor, k: Tensor, v: Tensor, causal: bool = False) -> Tensor:
    choices = importlib.import_module("torch.nn.attention")
    with choices.sdpa_kernel(getattr(choices.SDPBackend, backend)):
        return F.scaled_dot_product_attention(q[None], k[None], v[None], is_causal=causal)[0]


def attention(backend: str, heads: int, queries: int, keys: int, width: int, causal: int) -> Work:
    q, k = (uniform(heads, length, width, spread=2).half() for length in (queries, keys))
    v = uniform(heads, keys, width).half()
    work = partial(attend, backend, q, k, v, bool(causal))
    # The last query sees all the keys, even under the mask.
    wanted = attend("MATH", q[-1:, -1:].double(), k[-1:].double(), v[-1:].double())
    expect(work()[-1:, -1:], wanted, 1e-3)
    return work


def gpt2_step(depth: int, width: int, vocabulary: int, position: int) -> Work:
    heads = width // 64

    def linear(outputs: int, inputs: int) -> list[Tensor]:
        return [uniform(outputs, inputs, spread=inputs**-0.5).half(), uniform(outputs).half()]

    def layer() -> dict[str, list[Tensor]]:
        return {
            "attention_norm": list(uniform(2, width).half()),
            "qkv": linear(3 * width, width),
            "cache": list(uniform(2, heads, position + 1, 64).half()),
            "attention_out": linear(width, width),
            "mlp_norm": list(uniform(2, width).half()),
            "mlp_in": linear(4 * width, width),
            "mlp_out": linear(width, 4 * width),
        }

    layers, final_norm = [layer() for _ in range(depth)], uniform(2, width).half()
    tokens, place = uniform(vocabulary, width).half(), uniform(width).half()
    token = torch.zeros(1, dtype=torch.int)

    def step() -> Tensor:
        x = tokens[token] + place
        for w in layers:
            q, k, v = F.linear(norm(x, *w["attention_norm"]), *w["qkv"]).view(3, heads, 1, 64)
            keys, values = w["cache"]
            keys[:, position:], values[:, position:] = k, v
            attended = attend("FLASH_ATTENTION", q, keys, values).reshape(1, width)
            x = x + F.linear(attended, *w["attention_out"])
            expanded = F.linear(norm(x, *w["mlp_norm"]), *w["mlp_in"])
            x = x + F.linear(F.gelu(expanded, approximate="tanh"), *w["mlp_out"])
        return F.linear(norm(x, *final_norm), tokens)

    if not step().isfinite().all():
        sys.exit("its logits are not finite")
    return step


FUNCTIONS: dict[str, Callable[..., Work]] = {
    "softmax": softmax,
    "layer_norm": layer_norm,
    "flash_attention": partial(attention, "FLASH_ATTENTION"),
    "cudnn_attention": partial(attention, "CUDNN_ATTENTION"),
    "gpt2_step": gpt2_step,
}


def timer_of(work: Work, calls: int) -> Callable[[], float]:
    """Returns a function that takes one sample of a call's seconds."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(calls):
            work()

    def sample() -> float:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        graph.replay()  # keeps the card busy, so that Python's own time is left out
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) / 1e3 / calls

    return sample


def main() -> None:
    samples, function, *cases = sys.argv[1:]
    torch.set_default_device("cuda")
    for sizes in cases:
        work = FUNCTIONS[function](*map(int, sizes.split(",")))
        sample = timer_of(work, math.ceil(GRAPH_SECONDS / timer_of(work, 1)()))
        print("timed", sizes, *(sample() for _ in range(int(samples))))


if __name__ == "__main__":
    main()
