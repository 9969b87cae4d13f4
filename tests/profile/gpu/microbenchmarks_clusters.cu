// Measures the rates of another block's shared memory, for the profiler's meter.
//
//   ./workbook run --gpu -arch=sm_90 tests/profile/gpu/microbenchmarks_clusters.cu
#include <cstdio>

#include "common/cuda/cluster.hpp"
#include "common/cuda/grid.hpp"
#include "timing.cuh"

namespace {

using namespace workbook;

constexpr unsigned words = 8192;
constexpr unsigned threads = 1024;
constexpr unsigned rounds = 1024;

enum class Use { load, add };

__global__ void count_cycles(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

// Neighbouring lanes use words of the other block that are `stride` apart.
template <Use use>
__global__ void __cluster_dims__(2, 1, 1) visit(unsigned stride) {
  __shared__ unsigned own[words];
  for (unsigned i = threadIdx.x; i < words; i += blockDim.x) own[i] = 0;
  sync_cluster();  // the other block has started, and has cleared its words
  unsigned* other = in_block(1 - block_rank(), own);
  unsigned sum = 0;
#pragma unroll 8
  for (unsigned i = 0; i < rounds; ++i) {
    const unsigned at = (threadIdx.x * stride + 32 * i) % words;
    if constexpr (use == Use::add) {
      atomicAdd(other + at, 1);
    } else {
      sum += *static_cast<volatile unsigned*>(other + at);
    }
  }
  sync_cluster();  // a block may not end while the other uses its memory
  if (sum == 1) std::printf("This is never printed, and keeps the loads.\n");
}

}  // namespace

int main() try {
  const unsigned blocks = multiprocessor_count() / 2 * 2;
  const double hertz = 2e7 / seconds_of([] { count_cycles<<<1, 1>>>(20'000'000); });
  for (const unsigned stride : {1, 9}) {
    const double sectors = rounds * threads * (stride == 1 ? 1.0 / 8 : 1);
    std::printf(
        "cycles_of_remote_sector, with a stride of %u: %.4g to load, %.4g to add\n", stride,
        hertz / sectors * seconds_of([=] { visit<Use::load><<<blocks, threads>>>(stride); }),
        hertz / sectors * seconds_of([=] { visit<Use::add><<<blocks, threads>>>(stride); }));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
