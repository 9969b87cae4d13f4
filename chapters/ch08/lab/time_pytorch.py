"""Times torch.softmax.

    time_pytorch.py SAMPLES VALUES COLUMNS...

Prints a line for each length of row: "timed", the length, and each sample's seconds.
"""

import importlib
import sys
from typing import Any


def seconds_of(torch: Any, x: Any) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.softmax(x, 1)  # keeps the card busy, so that Python's own time is left out
    start.record()
    torch.softmax(x, 1)
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / 1e3


def main() -> None:
    samples, values, *lengths = map(int, sys.argv[1:])
    try:
        torch = importlib.import_module("torch")
    except ModuleNotFoundError:
        sys.exit("python3 has no torch")
    flat = torch.empty(values, device="cuda").uniform_(-5, 5)
    for columns in lengths:
        x = flat[: values // columns * columns].view(-1, columns)
        powers = x[-1].cpu().double().exp()
        found = torch.softmax(x, 1)[-1].cpu().double()
        if not torch.allclose(found, powers / powers.sum(), rtol=2**-9, atol=0):
            sys.exit(f"torch.softmax is off in rows of {columns}")
        print("timed", columns, *(seconds_of(torch, x) for _ in range(samples)))


if __name__ == "__main__":
    main()
