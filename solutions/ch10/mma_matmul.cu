// A block computes a tile of C, and each warp keeps a patch of it in registers.
// Nothing waits for memory: copies run two stages ahead of the products, and
// fragments are loaded one step ahead.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int tile = 128;  // the side of the square that a block computes
constexpr int patch = 64;  // and that a warp computes
constexpr int depth = 64;  // the part of k in a stage
constexpr int steps = depth / 16;  // mma takes 16 at a time
constexpr int packs_in_row = depth / pack;
constexpr int stage_count = 3;
constexpr int band = 8;  // rows of tiles
constexpr int warps = (tile / patch) * (tile / patch);
constexpr int block_size = warps * warp_size;

// A row is 128 bytes, so every row starts in bank 0. But ldmatrix reads the
// same pack of eight rows at once. The swizzle, an XOR with the row's number,
// moves those eight packs to different banks.
template <int rows>
struct Panel {
  uint4 packs[rows][packs_in_row];

  __device__ uint4* at(unsigned row, unsigned column) {
    return &packs[row][(column / pack) ^ (row % 8)];
  }
};

struct Stage {
  Panel<tile> a, b;
};
using Stages = Stage[stage_count];
using Patch = Sums[patch / 16][patch / 8];

// Starts to copy a panel, with zeros for what is outside the matrix.
__device__ void start_copy(Panel<tile>& panel, const __half* matrix,
                           unsigned rows, unsigned k, unsigned top,
                           unsigned start) {
  const unsigned row = threadIdx.x / packs_in_row;
  const unsigned column = threadIdx.x % packs_in_row * pack;
  const __half* from = matrix + ((top + row) * k + start + column);
#pragma unroll
  for (int down = 0; down < tile; down += block_size / packs_in_row) {
    copy_async(panel.at(row + down, column), from + down * k,
               top + row + down < rows && start + column < k);
  }
}

// What a warp needs for one step of 16 along k.
struct Fragments {
  FragmentA a[patch / 16];
  FragmentB b[patch / 8];

  // Each load takes 16 × 16 halves: one fragment of A, or two of B. A's four
  // matrices go down first, and B's go across first.
  __device__ void load(Stage& stage, unsigned top, unsigned side, int step) {
    const unsigned lane = threadIdx.x % warp_size;
#pragma unroll
    for (int i = 0; i < patch / 16; ++i) {
      a[i] = load_matrices(
          stage.a.at(top + 16 * i + lane % 16, 16 * step + lane / 16 * 8));
      const uint4 both =
          load_matrices(stage.b.at(side + 16 * i + lane / 16 * 8 + lane % 8,
                                   16 * step + lane / 8 % 2 * 8));
      b[2 * i] = {both.x, both.y};
      b[2 * i + 1] = {both.z, both.w};
    }
  }

  // Down one column of fragments and up the next, so that each product has an
  // operand in common with the one before.
  __device__ void multiply(Patch& sums) const {
#pragma unroll
    for (int j = 0; j < patch / 8; ++j) {
#pragma unroll
      for (int down = 0; down < patch / 16; ++down) {
        const int i = j % 2 == 0 ? down : patch / 16 - 1 - down;
        mma(sums[i][j], a[i], b[j]);
      }
    }
  }
};

// A lane has its sums in scattered pairs. On the way through shared memory they
// become packs, so that the warp stores whole lines of 128 bytes.
__device__ void store(const Patch& sums, Panel<patch>& panel, __half* c,
                      unsigned m, unsigned n, unsigned top, unsigned side) {
  static_assert(patch == depth);
  const unsigned lane = threadIdx.x % warp_size;
#pragma unroll
  for (int i = 0; i < patch / 16; ++i) {
#pragma unroll
    for (int j = 0; j < patch / 8; ++j) {
      for (int e = 0; e < 4; e += 2) {
        uint4* pairs = panel.at(16 * i + row_of_sum(e), 8 * j);
        reinterpret_cast<unsigned*>(pairs)[lane % 4] =
            round_pair(sums[i][j][e], sums[i][j][e + 1]);
      }
    }
  }
  __syncwarp();  // each lane reads what others have written
  const unsigned column = lane % packs_in_row * pack;
#pragma unroll
  for (int down = 0; down < patch; down += warp_size / packs_in_row) {
    const unsigned row = down + lane / packs_in_row;
    if (top + row >= m || side + column >= n) continue;
    *reinterpret_cast<uint4*>(&c[(top + row) * n + side + column]) =
        *panel.at(row, column);
  }
}

__global__ void __launch_bounds__(block_size)
    multiply_tiles(const __half* a, const __half* b, __half* c, unsigned m,
                   unsigned n, unsigned k) {
  Stages& stages = dynamic_shared<Stages>();

  // Blocks go down the columns of a band. Those that run together then cover a
  // square of C, and find each other's panels in the L2 cache.
  const unsigned tiles_in_band = band * ceil_div(n, tile);
  const unsigned band_top = blockIdx.x / tiles_in_band * band;
  const unsigned height = min(band, int(ceil_div(m, tile) - band_top));
  const unsigned top = (band_top + blockIdx.x % tiles_in_band % height) * tile;
  const unsigned side = blockIdx.x % tiles_in_band / height * tile;
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned patch_top = warp / (tile / patch) * patch;
  const unsigned patch_side = warp % (tile / patch) * patch;

  const auto fill = [&](Stage& stage, unsigned start) {
    start_copy(stage.a, a, m, k, top, start);
    start_copy(stage.b, b, n, k, side, start);
    commit_copies();
  };
  for (int stage = 0; stage < stage_count; ++stage) {
    fill(stages[stage], stage * depth);
  }
  wait_for_copies<stage_count - 1>();
  __syncthreads();  // every thread's part of the first stage has arrived

  Patch sums = {};
  Fragments fragments[2];  // one set is loaded while the other is multiplied
  fragments[0].load(stages[0], patch_top, patch_side, 0);
  for (unsigned start = 0, stage = 0; start < k; start += depth) {
#pragma unroll
    for (int step = 1; step < steps; ++step) {
      fragments[step % 2].load(stages[stage], patch_top, patch_side, step);
      fragments[(step - 1) % 2].multiply(sums);
    }
    wait_for_copies<stage_count - 2>();
    __syncthreads();  // the next stage has arrived, and no warp reads this one
    Stage& spent = stages[stage];
    stage = (stage + 1) % stage_count;
    fragments[0].load(stages[stage], patch_top, patch_side, 0);
    fill(spent, start + stage_count * depth);
    fragments[1].multiply(sums);
  }

  wait_for_copies<0>();  // the last ones, which are all zeros
  __syncthreads();       // the sums leave through the memory of the stages
  store(sums, dynamic_shared<Panel<patch>[warps]>()[warp], c, m, n,
        top + patch_top, side + patch_side);
}

}  // namespace

void mma_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                int k, cudaStream_t stream) {
  if (m == 0 || n == 0) return;
  const std::size_t blocks = ceil_div(m, tile) * ceil_div(n, tile);
  allow_shared_bytes(multiply_tiles, sizeof(Stages));
  multiply_tiles<<<blocks, block_size, sizeof(Stages), stream>>>(a, b, c, m, n,
                                                                 k);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
