"""Calls the kernel of python_library.cu on copies of NumPy's arrays.

Usage: from_numpy.py LIBRARY. With no GPU, run it under ./workbook exec.
"""

import ctypes
import sys
from typing import Any

import numpy as np

library = ctypes.CDLL(sys.argv[1])
# With this type, ctypes refuses an array that the kernel would misread.
floats = np.ctypeslib.ndpointer(np.float32, flags="C_CONTIGUOUS")
size, real = ctypes.c_size_t, ctypes.c_float
library.ramp_from_host.argtypes = [floats, floats, size, real, real]


def ramp(x: Any, slope: float, offset: float) -> Any:
    out = np.empty_like(x)
    status = library.ramp_from_host(x, out, x.size, slope, offset)
    if status != 0:
        raise RuntimeError(f"the call failed with CUDA error {status}")
    return out


def main() -> None:
    x = np.linspace(-4, 4, 10_000, dtype=np.float32)
    # Doubling is exact, so both ways round alike.
    if not np.array_equal(ramp(x, 2, 1), (2 * x + 1).clip(min=0)):
        sys.exit("the results differ")
    print("equal results")


if __name__ == "__main__":
    main()
