#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

using Sum = std::uint32_t;

// A block takes a tile, and each of its warps takes `rows` rows of 32 packs.
constexpr int block_size = 256;
constexpr int warps = block_size / 32;
constexpr int rows = 8;
constexpr int row_size = 32 * 4;
constexpr int tile_size = warps * rows * row_size;
constexpr unsigned all_lanes = 0xffffffff;

// What a tile tells the later ones: a state in the high half, and a sum in the
// low half. They are stored together, so neither can arrive before the other.
using Status = unsigned long long;
enum State : Status { not_ready, own_total, running_total };

// A whole sector for each tile, so that no two blocks store to the same one.
struct alignas(32) Slot {
  volatile Status status;
};

__device__ void publish(Slot& slot, State state, Sum sum) {
  slot.status = state << 32 | sum;
}

// The sum of the values of this lane and all lower ones.
__device__ Sum warp_scan(Sum value) {
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    const Sum lower = __shfl_up_sync(all_lanes, value, gap);
    if (threadIdx.x % 32 >= gap) value += lower;
  }
  return value;
}

__device__ Sum last_lane(Sum sum) { return __shfl_sync(all_lanes, sum, 31); }

// Returns the sum of all earlier tiles. A whole warp calls it, and reads 32
// statuses at a time, with the nearest in lane 0.
__device__ Sum look_back(Slot* slots, int tile, Sum total) {
  const int lane = threadIdx.x;
  if (lane == 0) publish(slots[tile], own_total, total);

  Sum before = 0;
  unsigned finished = 0;  // the lanes that have found a running total
  for (int other = tile - 1 - lane; finished == 0; other -= 32) {
    Status status = running_total << 32;  // a sum of 0, before the first tile
    do {
      if (other >= 0) status = slots[other].status;
    } while (__any_sync(all_lanes, status >> 32 == not_ready));
    // The nearest running total already includes every tile beyond it.
    finished = __ballot_sync(all_lanes, status >> 32 == running_total);
    const bool is_needed = finished == 0 || lane < __ffs(finished);
    before += last_lane(warp_scan(is_needed ? static_cast<Sum>(status) : 0));
  }

  if (lane == 0) publish(slots[tile], running_total, before + total);
  return before;
}

// These move a pack one element at a time, for where 16 bytes are not allowed.
__device__ uint4 load_guarded(const Sum* in, std::size_t i, std::size_t n) {
  const auto at = [&](int k) { return i + k < n ? in[i + k] : 0; };
  return {at(0), at(1), at(2), at(3)};
}

__device__ void store_guarded(Sum* out, std::size_t i, std::size_t n,
                              uint4 pack) {
  const Sum sums[] = {pack.x, pack.y, pack.z, pack.w};
  for (int k = 0; k < 4; ++k) {
    if (i + k < n) out[i + k] = sums[k];
  }
}

// The second bound keeps registers few enough for four blocks to be resident,
// so that some are loading while others wait.
__global__ void __launch_bounds__(block_size, 4)
    scan_tiles(const Sum* in, Sum* out, std::size_t n, int* tickets,
               Slot* slots) {
  __shared__ int tile;
  __shared__ Sum warp_sums[warps];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;

  // Not blockIdx.x: with tickets, every earlier tile's block has started.
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();  // the other threads learn the ticket
  const std::size_t start = static_cast<std::size_t>(tile) * tile_size;
  const std::size_t first = start + warp * rows * row_size + 4 * lane;
  const bool is_wide = start + tile_size <= n && misalignment(in, 16) == 0 &&
                       misalignment(out, 16) == 0;

  uint4 packs[rows];
  for (int row = 0; row < rows; ++row) {
    const std::size_t i = first + row * row_size;
    packs[row] = is_wide ? *reinterpret_cast<const uint4*>(in + i)
                         : load_guarded(in, i, n);
  }

  // Later tiles are waiting for the total, so it comes before the scan.
  Sum sum = 0;
  for (const uint4& pack : packs) sum += pack.x + pack.y + pack.z + pack.w;
  sum = warp_scan(sum);
  if (lane == 31) warp_sums[warp] = sum;
  __syncthreads();  // warp 0 reads what the other warps wrote
  if (warp == 0) {
    const Sum own = lane < warps ? warp_sums[lane] : 0;
    const Sum through = warp_scan(own);
    const Sum before = look_back(slots, tile, last_lane(through));
    if (lane < warps) warp_sums[lane] = before + through - own;
  }
  __syncthreads();  // each warp's slot now holds the sum of all before it

  Sum carry = warp_sums[warp];
  for (int row = 0; row < rows; ++row) {
    const auto [x, y, z, w] = packs[row];
    const Sum last = carry + warp_scan(x + y + z + w);
    const uint4 sums{last - w - z - y, last - w - z, last - w, last};
    carry = last_lane(last);
    const std::size_t i = first + row * row_size;
    if (is_wide) {
      *reinterpret_cast<uint4*>(out + i) = sums;
    } else {
      store_guarded(out, i, n, sums);
    }
  }
}

}  // namespace

void fast_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
               void* scratch, cudaStream_t stream) {
  if (n == 0) return;
  const std::size_t tiles = ceil_div(n, tile_size);
  // The ticket counter takes the room of the first slot.
  int* tickets = static_cast<int*>(scratch);
  Slot* slots = static_cast<Slot*>(scratch) + 1;
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Slot), stream));
  scan_tiles<<<tiles, block_size, 0, stream>>>(in, out, n, tickets, slots);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
