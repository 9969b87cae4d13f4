// Adds up the columns of a tall table. A producer warp fills a ring of boxes,
// and a consumer warp empties it.
#include <cstdio>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/pipeline.hpp"

#ifndef STAGES
#define STAGES 4
#endif

using namespace workbook;

constexpr int box_rows = 32;
using Stage = Box<float, box_rows>;
using Stages = Ring<Stage, STAGES>;

__global__ void add_columns(const __grid_constant__ CUtensorMap table,
                            int turns, float* totals) {
  Stages& ring = dynamic_shared<Stages>();
  if (threadIdx.x == 0) {
    ring.init(/*consumer_warps=*/1);
    publish_barriers();
  }
  __syncthreads();  // no thread may use a barrier before it exists

  if (threadIdx.x == warp_size) {
    for (int turn = 0; turn < turns; ++turn) {
      ring.fill(turn, [&](Stage& stage, Barrier& full) {
        load_box(stage, table, {turn * box_rows, 0}, full);
      });
    }
  } else if (threadIdx.x < warp_size) {
    float total = 0;
    for (int turn = 0; turn < turns; ++turn) {
      Stage& stage = ring.acquire(turn);
      for (int r = 0; r < box_rows; ++r) total += *stage.at(r, threadIdx.x);
      fence_async_proxy();  // a copy will overwrite what we have just loaded
      ring.release(turn);
    }
    totals[threadIdx.x] = total;
  }
}

int main() try {
  constexpr int turns = 16;
  constexpr int rows = turns * box_rows;
  const std::vector<float> twos(rows * Stage::columns, 2);
  const DeviceBuffer<float> table(twos.size());
  const DeviceBuffer<float> totals(Stage::columns);
  CUDA_CHECK(
      cudaMemcpy(table.data(), twos.data(), table.bytes(), cudaMemcpyDefault));

  add_columns<<<1, 2 * warp_size, sizeof(Stages)>>>(
      tensor_map<box_rows>(table.data(), rows, Stage::columns), turns,
      totals.data());
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> found(totals.size());
  CUDA_CHECK(cudaMemcpy(found.data(), totals.data(), totals.bytes(),
                        cudaMemcpyDefault));
  std::printf("Each column adds up to %g\n", found[0]);
  return found == std::vector<float>(found.size(), 2 * rows) ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
