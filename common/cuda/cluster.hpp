/// \file
/// Clusters: blocks that run at the same time, and can reach each other's
/// shared memory. They need `sm_90`.
#pragma once

#include <cuda_runtime.h>

namespace workbook {

/// The number of this block in its cluster.
__device__ inline int block_rank() {
  int rank = 0;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

/// The twin, in block `rank`, of something in this block's shared memory. It
/// may be used only after that block has started, and before it ends.
template <typename T>
__device__ T* in_block(int rank, T* own) {
  T* twin = nullptr;
  asm("mapa.u64 %0, %1, %2;" : "=l"(twin) : "l"(own), "r"(rank));
  return twin;
}

/// `__syncthreads` for all the threads of the cluster.
__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/// The first half of a cheaper barrier. It orders no accesses to memory, except
/// those that publish_barriers() covers.
__device__ inline void arrive_at_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
}

/// The second half: waits until all the threads of the cluster have arrived.
__device__ inline void wait_at_cluster() {
  asm volatile("barrier.cluster.wait;" ::: "memory");
}

}  // namespace workbook
