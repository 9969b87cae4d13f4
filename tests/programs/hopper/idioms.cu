// Right code that uses Hopper in less usual ways.
#include <cooperative_groups.h>

#include <cuda/barrier>

#include "../right/expect.hpp"
#include "common/cuda/wgmma.hpp"

using namespace workbook;
namespace cg = cooperative_groups;

// The grid's barrier shows that the other block has started.
__global__ void __cluster_dims__(2) swap_ranks(unsigned* out) {
  __shared__ unsigned own;
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0) own = blockIdx.x;
  cg::this_grid().sync();
  if (threadIdx.x == 0) out[blockIdx.x] = *cluster.map_shared_rank(&own, blockIdx.x == 0 ? 1 : 0);
  cluster.sync();
}

__global__ void wait_with_limit() {
  auto& barrier = in_shared_memory<cuda::barrier<cuda::thread_scope_block>>();
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  static_cast<void>(barrier.arrive());
  while (!barrier.try_wait_parity_for(false, cuda::std::chrono::microseconds(10))) continue;
}

__global__ void meet_in_roles(unsigned* out) {
  __shared__ std::uint64_t barrier;
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  if (threadIdx.x < 32) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" : : "r"(address) : "memory");
    asm volatile("bar.sync 15; // the producer" : : : "memory");
  } else {
    asm volatile("bar.sync 15; // the consumers" : : : "memory");
    if (threadIdx.x == 32) *out = 7;
  }
}

// The consumers wait a long time for their registers, in a kernel that loads nothing.
__global__ void __launch_bounds__(384, 1) wait_for_registers() {
  if (threadIdx.x < 128) {
    for (int i = 0; i < 20; ++i) __nanosleep(1);
    give_up_registers<24>();
  } else {
    take_registers<240>();
  }
}

#if CUDART_VERSION >= 13000 && !defined(__clang__)
__block_size__((32, 1, 1), (2, 1, 1)) __global__ void count_threads(unsigned* count) {
  atomicAdd(count, 1);
}

void count_clusters() {
  auto* count = managed<unsigned>(1);
  count_threads<<<3>>>(count);
  finish();
  EXPECT(*count == 3 * 2 * 32);
}
#else
void count_clusters() {}
#endif

int main() {
  auto* ranks = managed<unsigned>(2);
  void* arguments[] = {static_cast<void*>(&ranks)};
  SUCCEEDS(cudaLaunchCooperativeKernel(swap_ranks, 2, 32, arguments));
  wait_with_limit<<<1, 64>>>();
  finish();
  EXPECT(ranks[0] == 1 && ranks[1] == 0);
  wait_for_registers<<<1, 384>>>();
  meet_in_roles<<<1, 96>>>(ranks);
  finish();
  EXPECT(ranks[0] == 7);
  count_clusters();
}
