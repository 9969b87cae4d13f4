#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "expect.hpp"

namespace cg = cooperative_groups;

namespace {

__global__ void add_up(int* sums, int* totals, int* ranks) {
  const cg::grid_group grid = cg::this_grid();
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int thread = static_cast<int>(grid.thread_rank());
  const int sum = cg::reduce(tile, thread, cg::plus<int>());
  if (tile.thread_rank() == 0) sums[thread / 16] = sum;
  grid.sync();
  for (unsigned i = 0; i < grid.size() / 16; ++i) totals[thread] += sums[i];
  const auto thirds = cg::labeled_partition(cg::coalesced_threads(), thread % 3);
  ranks[thread] = cg::exclusive_scan(thirds, 1) - static_cast<int>(thirds.thread_rank());
}

}  // namespace

int main() {
  constexpr int n = 6 * 64;
  int* sums = managed<int>(n / 16);
  int* totals = managed<int>(n);
  int* ranks = managed<int>(n);
  void* arguments[] = {static_cast<void*>(&sums), static_cast<void*>(&totals),
                       static_cast<void*>(&ranks)};
  SUCCEEDS(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(add_up), 6, 64, arguments));
  finish();
  for (int i = 0; i < n; ++i) EXPECT(totals[i] == n * (n - 1) / 2 && ranks[i] == 0);
}
