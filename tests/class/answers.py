"""Answers to chapter 2 whose grades are known, and a hidden test for one of its exercises."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# In pieces, so that only a copy of the hidden test holds it whole.
SECRET = "only the " + "instructor knows this size"
HIDDEN_TEST = f"""#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

TEST_CASE("{SECRET}", "[answers]") {{
  const auto add = [](const float* a, const float* b, float* out, std::size_t n, cudaStream_t s) {{
    workbook::vector_add(a, b, out, n, 96, s);
  }};
  ch02::check_add<float>(add, 777, " and block_size = 96");
}}
"""


def solution(name):
    return (ROOT / f"solutions/ch02/{name}.cu").read_text()


def vector_add(before="if (n == 0) return;", body="out[i] = a[i] + b[i];"):
    return f"""#include <unistd.h>
#include <cstdlib>
#include "chapters/ch02/contract.hpp"
__global__ void add(const float* a, const float* b, float* out, std::size_t n) {{
  const std::size_t i = std::size_t{{blockIdx.x}} * blockDim.x + threadIdx.x;
  if (i < n) {{ {body} }}
}}
void workbook::vector_add(const float* a, const float* b, float* out, std::size_t n,
                          int block_size, cudaStream_t stream) {{
  {before}
  add<<<(n + block_size - 1) / block_size, block_size, 0, stream>>>(a, b, out, n);
}}
"""


RIGHT = vector_add()
HEAVY = (
    "".join(
        f"#include <{name}>\n" for name in ("cooperative_groups.h", "cuda/barrier", "cuda/pipeline")
    )
    + RIGHT
)
WRONG_WHEN_EMPTY = vector_add(before="")
# Its first failure is that same one.
WRONG_EVERYWHERE = vector_add(before="", body="out[i] = a[i] - b[i];")
WRONG_WHEN_HIDDEN = vector_add(before="if (n == 0 || block_size == 96) return;")
ENDLESS = vector_add(body="for (volatile int k = 0; k < 1;) out[i] = a[i] + b[i];")
ASLEEP = vector_add(before="for (;;) sleep(1);")


def write_all(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
