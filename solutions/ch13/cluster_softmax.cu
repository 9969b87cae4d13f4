// A row of 512 KB is too long for one block's registers, but it fits in those
// of a cluster. Each warp sums up its own part, and writes that summary into
// the shared memory of every block. One barrier later, all can finish the row.
#include <cfloat>
#include <cmath>

#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/cluster.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int cluster_size = 8;  // the most that every card with clusters has
constexpr int block_size = 512;
constexpr int resident_blocks = 2;  // so that one loads while another waits
constexpr int team = cluster_size * block_size;
constexpr int warps = team / warp_size;

// Stands for a sum of exp(x) that equals sum * exp(largest).
struct alignas(8) Summary {
  float largest;
  float sum;
};

__device__ Summary merge(const Summary (&summaries)[warps]) {
  const int lane = threadIdx.x % warp_size;
  float largest = -FLT_MAX;
  for (int w = lane; w < warps; w += warp_size) {
    largest = fmaxf(largest, summaries[w].largest);
  }
  largest = warp_max(largest);
  float sum = 0;
  for (int w = lane; w < warps; w += warp_size) {
    sum += summaries[w].sum * __expf(summaries[w].largest - largest);
  }
  return {largest, warp_sum(sum)};
}

// A thread holds the columns member, member + team and so on.
template <int held>
__global__ void __cluster_dims__(cluster_size)
    __launch_bounds__(block_size, resident_blocks)
        softmax_rows(const float* in, float* out, int columns) {
  __shared__ Summary summaries[warps];
  arrive_at_cluster();  // says that this block has started

  const int member = block_rank() * block_size + threadIdx.x;
  const std::size_t row = blockIdx.x / cluster_size;
  in += row * columns + member;
  out += row * columns + member;
  const int remaining = columns - member;

  float values[held];
#pragma unroll
  for (int i = 0; i < held; ++i) {
    values[i] = i * team < remaining ? __ldcs(in + i * team) : -INFINITY;
  }
  // Not -infinity, which a masked value would be subtracted from to give NaN.
  float largest = -FLT_MAX;
#pragma unroll
  for (int i = 0; i < held; ++i) largest = fmaxf(largest, values[i]);
  largest = warp_max(largest);
  float sum = 0;
#pragma unroll
  for (int i = 0; i < held; ++i) {
    values[i] = fast_exp2((values[i] - largest) * log2_e);
    sum += values[i];
  }
  sum = warp_sum(sum);

  wait_at_cluster();  // a block has no shared memory until it has started
  const int lane = threadIdx.x % warp_size;
  if (lane < cluster_size) {
    *in_block(lane, &summaries[member / warp_size]) = {largest, sum};
  }
  // All the summaries have arrived. No block touches another's memory after
  // this, so each may end when it likes.
  sync_cluster();

  const Summary all = merge(summaries);
  const float scale = __expf(largest - all.largest) / all.sum;
#pragma unroll
  for (int i = 0; i < held; ++i) {
    if (i * team < remaining) __stcs(out + i * team, values[i] * scale);
  }
}

}  // namespace

void cluster_softmax(const float* in, float* out, int rows, int columns,
                     cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  const auto kernel = columns <= 4 * team    ? softmax_rows<4>
                      : columns <= 16 * team ? softmax_rows<16>
                                             : softmax_rows<(1 << 17) / team>;
  kernel<<<rows * cluster_size, block_size, 0, stream>>>(in, out, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
