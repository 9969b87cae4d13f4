// One block stays on each multiprocessor, and computes tile after tile. In it,
// one thread copies panels of A and B into a ring, and two warpgroups multiply
// them. The two blocks of a cluster take tiles that lie one above the other,
// and so need the same panel of B. Each fetches half of it for both.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/cluster.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/pipeline.hpp"
#include "common/cuda/wgmma.hpp"

namespace workbook {
namespace {

constexpr int tile_rows = 128;
constexpr int tile_columns = 256;
constexpr int depth = 64;  // the part of k in a stage
constexpr int stage_count = 4;
constexpr int cluster_size = 2;
constexpr int b_share = tile_columns / cluster_size;
constexpr int consumer_warps = tile_rows / 16;
constexpr int block_size = consumer_warps * warp_size + warpgroup_size;

struct Stage {
  Box<__half, tile_rows> a;
  Box<__half, b_share> b[cluster_size];
};

struct Shared {
  Ring<Stage, stage_count, cluster_size> ring;
  Outbox outboxes[consumer_warps];
};

// A *job* is a tile for each block of a cluster.
struct Jobs {
  int down;
  int across;
  int steps;  // stages, along k

  // Calls work(corner) for each of this block's tiles. Jobs go down the columns
  // of a band. Those that run together then cover a square of C, and find each
  // other's panels in the L2 cache.
  template <typename Work>
  __device__ void for_each_tile(Work work) const {
    constexpr int band = 8;
    const int rank = block_rank();
    for (int job = blockIdx.x / cluster_size; job < down * across;
         job += gridDim.x / cluster_size) {
      const int band_top = job / (band * across) * band;
      const int in_band = job % (band * across);
      const int height = min(band, down - band_top);
      const int row = (band_top + in_band % height) * cluster_size + rank;
      work(Corner{row * tile_rows, in_band / height * tile_columns});
    }
  }
};

__device__ void produce(Shared& shared, const CUtensorMap& a,
                        const CUtensorMap& b, Jobs jobs) {
  constexpr int all_blocks = (1 << cluster_size) - 1;
  const int rank = block_rank();
  unsigned turn = 0;
  jobs.for_each_tile([&](Corner tile) {
    for (int step = 0; step < jobs.steps; ++step, ++turn) {
      shared.ring.fill(turn, [&](Stage& stage, Barrier& full) {
        load_box(stage.a, a, {tile.row, step * depth}, full);
        multicast_box(stage.b[rank], b,
                      {tile.column + rank * b_share, step * depth}, full,
                      all_blocks);
      });
    }
  });
  shared.ring.drain(turn);
}

__device__ void consume(Shared& shared, const CUtensorMap& c, Jobs jobs,
                        int warp) {
  const int warpgroup_top = warp / 4 * 64;  // four warps of 16 rows
  unsigned turn = 0;
  jobs.for_each_tile([&](Corner tile) {
    Sums sums[tile_columns / 8] = {};
    for (int step = 0; step < jobs.steps; ++step, ++turn) {
      const Stage& stage = shared.ring.acquire(turn);
      wgmma_fence(sums);
#pragma unroll
      for (int t = 0; t < depth; t += 16) {
        wgmma(sums, describe(stage.a, warpgroup_top, t),
              describe(stage.b[0], 0, t));
      }
      wgmma_commit();
      // We wait only for the step before, so the tensor cores always have work.
      wgmma_wait<1>();
      if (step > 0) shared.ring.release(turn - 1);
    }
    wgmma_wait<0>(sums);
    shared.ring.release(turn - 1);
    shared.outboxes[warp].send(sums, c, {tile.row + 16 * warp, tile.column});
  });
  shared.outboxes[warp].finish();
}

__global__ void __cluster_dims__(cluster_size) __launch_bounds__(block_size, 1)
    multiply_tiles(const __grid_constant__ CUtensorMap a,
                   const __grid_constant__ CUtensorMap b,
                   const __grid_constant__ CUtensorMap c, Jobs jobs) {
  Shared& shared = dynamic_shared<Shared>();
  if (threadIdx.x == 0) {
    shared.ring.init(consumer_warps);
    publish_barriers();
  }
  arrive_at_cluster();
  wait_at_cluster();  // each block uses the other's barriers

  // The producer's warpgroup hands its registers to the consumers.
  const int warp = uniform_warp();
  if (warp >= consumer_warps) {
    give_up_registers<40>();
    if (threadIdx.x % warpgroup_size == 0) produce(shared, a, b, jobs);
  } else {
    take_registers<232>();
    consume(shared, c, jobs, warp);
  }
}

}  // namespace

void hopper_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                   int k, cudaStream_t stream) {
  if (m == 0 || n == 0) return;
  if (k == 0) {  // a tensor map cannot be empty
    CUDA_CHECK(cudaMemsetAsync(c, 0, sizeof(__half) * m * n, stream));
    return;
  }
  const Jobs jobs{.down = int(ceil_div(m, cluster_size * tile_rows)),
                  .across = int(ceil_div(n, tile_columns)),
                  .steps = int(ceil_div(k, depth))};
  const int clusters =
      min(jobs.down * jobs.across, multiprocessor_count() / cluster_size);
  allow_shared_bytes(multiply_tiles, sizeof(Shared));
  multiply_tiles<<<clusters * cluster_size, block_size, sizeof(Shared),
                   stream>>>(tensor_map<tile_rows>(a, m, k),
                             tensor_map<b_share>(b, n, k),
                             tensor_map<Outbox::rows>(c, m, n), jobs);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
