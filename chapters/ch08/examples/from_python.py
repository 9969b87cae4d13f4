"""Calls the kernel of python_library.cu on the arrays of PyTorch or CuPy.

Usage: from_python.py torch|cupy LIBRARY. It needs a GPU.
"""

import ctypes
import importlib
import sys
import timeit
from typing import Any

xp = importlib.import_module(sys.argv[1])

library = ctypes.CDLL(sys.argv[2])
# Without these, ctypes would pass each address as a 32-bit int.
pointer, size, real = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_float
library.ramp.argtypes = [pointer, pointer, size, real, real, pointer]


def address(array: Any) -> int:
    """Where the array starts, if it is what the kernel takes it for."""
    layout = array.__cuda_array_interface__  # an array on the host has none
    if layout["typestr"] != "<f4" or layout["strides"] is not None:
        raise TypeError("the array must be float32, with no gaps")
    return int(layout["data"][0])


def current_stream() -> int:
    if xp.__name__ == "torch":
        return int(xp.cuda.current_stream().cuda_stream)
    return int(xp.cuda.get_current_stream().ptr)


def ramp(x: Any, slope: float, offset: float) -> Any:
    out = xp.empty_like(x)
    n, stream = x.nbytes // 4, current_stream()
    status = library.ramp(address(x), address(out), n, slope, offset, stream)
    if status != 0:
        raise RuntimeError(f"the launch failed with CUDA error {status}")
    return out


def in_three_steps(x: Any, slope: float, offset: float) -> Any:
    return (slope * x + offset).clip(min=0)


def milliseconds(function: Any, x: Any) -> float:
    def call_and_wait() -> None:
        function(x, 2, 1)[0].item()  # fetching a value waits for the GPU

    return 1e3 * min(timeit.repeat(call_and_wait, number=1, repeat=10))


def main() -> None:
    on_gpu = {"device": "cuda"} if xp.__name__ == "torch" else {}
    x = xp.linspace(-4, 4, 2**28, dtype=xp.float32, **on_gpu)
    # Doubling is exact, so both ways round alike.
    if not (ramp(x, 2, 1) == in_three_steps(x, 2, 1)).all():
        sys.exit("the results differ")
    theirs, ours = milliseconds(in_three_steps, x), milliseconds(ramp, x)
    print(f"{xp.__name__}: {theirs:.2f} ms, ours: {ours:.2f} ms, equal results")


if __name__ == "__main__":
    main()
