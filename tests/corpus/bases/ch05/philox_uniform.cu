// Philox computes four draws at a time straight from their number, so a thread
// can start anywhere in the sequence at no cost, and no state is ever stored.
#include <curand_kernel.h>

#include "chapters/ch05/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int quads_per_thread = 8;

enum class Distribution { uniform, normal };

// n is at most 2^30, so 32-bit indices do. They also tell the compiler that
// most of Philox's counter is the same for every draw.
template <Distribution distribution>
__global__ void fill(float* out, unsigned n, std::uint64_t seed,
                     std::uint64_t subsequence) {
  // Below this element, a quad can be stored as one float4.
  const unsigned wide_end = misalignment(out, 16) == 0 ? n / 4 * 4 : 0;
  const unsigned first =
      blockIdx.x * quads_per_thread * block_size + threadIdx.x;
  // Several quads for each thread share the work of expanding the seed.
  for (unsigned k = 0; k < quads_per_thread; ++k) {
    const unsigned i = 4 * (first + k * block_size);
    // The offset is the element's number, so the launch shape cannot matter.
    curandStatePhilox4_32_10_t state;
    curand_init(seed, subsequence, i, &state);
    const float4 quad = distribution == Distribution::uniform
                            ? curand_uniform4(&state)
                            : curand_normal4(&state);
    if (i < wide_end) {
      *reinterpret_cast<float4*>(out + i) = quad;
    } else {
      if (i < n) out[i] = quad.x;
      if (i + 1 < n) out[i + 1] = quad.y;
      if (i + 2 < n) out[i + 2] = quad.z;
      if (i + 3 < n) out[i + 3] = quad.w;
    }
  }
}

template <Distribution distribution>
void launch(float* out, std::size_t n, std::uint64_t seed,
            std::uint64_t subsequence, cudaStream_t stream) {
  if (n == 0) return;
  const std::size_t threads = ceil_div(ceil_div(n, 4), quads_per_thread);
  const std::size_t blocks = ceil_div(threads, block_size);
  fill<distribution>
      <<<blocks, block_size, 0, stream>>>(out, n, seed, subsequence);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void philox_uniform(float* out, std::size_t n, std::uint64_t seed,
                    std::uint64_t subsequence, cudaStream_t stream) {
  launch<Distribution::uniform>(out, n, seed, subsequence, stream);
}

void philox_normal(float* out, std::size_t n, std::uint64_t seed,
                   std::uint64_t subsequence, cudaStream_t stream) {
  launch<Distribution::normal>(out, n, seed, subsequence, stream);
}

}  // namespace workbook
