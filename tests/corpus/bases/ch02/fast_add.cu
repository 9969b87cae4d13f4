#include "chapters/ch02/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr std::size_t line_bytes = 128;

// The alignment is what lets nvcc move a whole pack with one instruction.
template <typename T, int width>
struct alignas(width * sizeof(T)) Pack {
  T values[width];
};

// Each thread adds one pack. The packs start after `head` elements.
template <typename T, int width>
__global__ void add(const T* a, const T* b, T* out, std::size_t n,
                    std::size_t head) {
  using P = Pack<T, width>;
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t packs = (n - head) / width;
  if (i < packs) {
    P sum = reinterpret_cast<const P*>(a + head)[i];
    const P addend = reinterpret_cast<const P*>(b + head)[i];
    for (int k = 0; k < width; ++k) sum.values[k] += addend.values[k];
    reinterpret_cast<P*>(out + head)[i] = sum;
  }

  // The first threads also take the few elements before and after the packs.
  const std::size_t tail = head + packs * width + i;
  if (i < head) out[i] = a[i] + b[i];
  if (tail < n) out[tail] = a[tail] + b[tail];
}

template <typename T>
void launch(const T* a, const T* b, T* out, std::size_t n,
            cudaStream_t stream) {
  if (n == 0) return;  // a launch needs at least one block
  constexpr int width = 16 / sizeof(T);

  // Pointers that are off by the same amount all come right after a few
  // elements. Going on to the start of a cache line also keeps each warp from
  // straddling one more line than it needs.
  const std::size_t skew = misalignment(out, 16);
  const std::size_t head =
      (line_bytes - misalignment(out, line_bytes)) % line_bytes / sizeof(T);
  if (misalignment(a, 16) == skew && misalignment(b, 16) == skew && head < n) {
    const std::size_t blocks = ceil_div(ceil_div(n, width), block_size);
    add<T, width><<<blocks, block_size, 0, stream>>>(a, b, out, n, head);
  } else {
    const std::size_t blocks = ceil_div(n, block_size);
    add<T, 1><<<blocks, block_size, 0, stream>>>(a, b, out, n, 0);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void fast_add(const float* a, const float* b, float* out, std::size_t n,
              cudaStream_t stream) {
  launch(a, b, out, n, stream);
}

void fast_add(const double* a, const double* b, double* out, std::size_t n,
              cudaStream_t stream) {
  launch(a, b, out, n, stream);
}

}  // namespace workbook
