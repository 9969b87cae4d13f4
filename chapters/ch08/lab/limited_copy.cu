#include "chapters/ch08/lab/limited_copy.hpp"
#include "common/cuda/grid.hpp"
#include "common/lab/measure/timing.hpp"

namespace ch08 {
namespace {

constexpr int block_size = 128;

template <int held>
__global__ void __launch_bounds__(block_size)
    copy_tiles(const float* in, float* out, unsigned n) {
  constexpr unsigned tile = held * block_size;
#pragma unroll 1  // or the compiler might start the next tile's loads early
  for (unsigned first = blockIdx.x * tile + threadIdx.x; first < n;
       first += gridDim.x * tile) {
    const float* from = in + first;
    float* to = out + first;
    const int left = n - first;
    float mine[held];
#pragma unroll
    for (int k = 0; k < held; ++k) {
      mine[k] = k * block_size < left ? from[k * block_size] : 0;
    }
#pragma unroll
    for (int k = 0; k < held; ++k) {
      if (k * block_size < left) to[k * block_size] = mine[k];
    }
  }
}

}  // namespace

template <int held>
void limited_copy(const float* in, float* out, std::size_t n, int warps) {
  const int blocks = workbook::multiprocessor_count() * warps * 32 / block_size;
  copy_tiles<held><<<blocks, block_size, 0, lab::stream()>>>(in, out, n);
}

template void limited_copy<1>(const float*, float*, std::size_t, int);
template void limited_copy<4>(const float*, float*, std::size_t, int);
template void limited_copy<16>(const float*, float*, std::size_t, int);

}  // namespace ch08
