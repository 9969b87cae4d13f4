// A block computes one tile of C. One thread copies panels of A and B into a
// ring, and two warpgroups multiply them.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/pipeline.hpp"
#include "common/cuda/wgmma.hpp"

namespace workbook {
namespace {

constexpr int tile_rows = 128;
constexpr int tile_columns = 256;
constexpr int depth = 64;  // the part of k in a stage
constexpr int consumer_warps = tile_rows / 16;
constexpr int consumers = consumer_warps * warp_size;
constexpr int block_size = consumers + warp_size;

struct Stage {
  Box<__half, tile_rows> a;
  Box<__half, tile_columns> b;
};

struct Shared {
  Ring<Stage, 4> ring;
  Outbox outboxes[consumer_warps];
};

__global__ void __launch_bounds__(block_size, 1)
    multiply_tiles(const __grid_constant__ CUtensorMap a,
                   const __grid_constant__ CUtensorMap b,
                   const __grid_constant__ CUtensorMap c, int steps) {
  Shared& shared = dynamic_shared<Shared>();
  if (threadIdx.x == 0) {
    shared.ring.init(consumer_warps);
    publish_barriers();
  }
  __syncthreads();  // no thread may use a barrier before it exists

  const int top = blockIdx.x * tile_rows;
  const int left = blockIdx.y * tile_columns;
  const int warp = uniform_warp();
  if (warp == consumer_warps) {
    if (threadIdx.x != consumers) return;
    for (int step = 0; step < steps; ++step) {
      shared.ring.fill(step, [&](Stage& stage, Barrier& full) {
        load_box(stage.a, a, {top, step * depth}, full);
        load_box(stage.b, b, {left, step * depth}, full);
      });
    }
    return;
  }

  const int warpgroup_top = warp / 4 * 64;  // four warps of 16 rows
  Sums sums[tile_columns / 8] = {};
  for (int step = 0; step < steps; ++step) {
    const Stage& stage = shared.ring.acquire(step);
    wgmma_fence(sums);
#pragma unroll
    for (int t = 0; t < depth; t += 16) {
      wgmma(sums, describe(stage.a, warpgroup_top, t), describe(stage.b, 0, t));
    }
    wgmma_commit();
    wgmma_wait<0>(sums);
    shared.ring.release(step);
  }
  shared.outboxes[warp].send(sums, c, {top + 16 * warp, left});
  shared.outboxes[warp].finish();
}

}  // namespace

void hopper_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                   int k, cudaStream_t stream) {
  if (m == 0 || n == 0) return;
  if (k == 0) {  // a tensor map cannot be empty
    CUDA_CHECK(cudaMemsetAsync(c, 0, sizeof(__half) * m * n, stream));
    return;
  }
  const dim3 grid(ceil_div(m, tile_rows), ceil_div(n, tile_columns));
  allow_shared_bytes(multiply_tiles, sizeof(Shared));
  multiply_tiles<<<grid, block_size, sizeof(Shared), stream>>>(
      tensor_map<tile_rows>(a, m, k), tensor_map<tile_columns>(b, n, k),
      tensor_map<Outbox::rows>(c, m, n), ceil_div(k, depth));
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
