// With 4 bits a weight, memory delivers weights almost as fast as ordinary
// instructions can convert and multiply them. So nibbles become halves two at a
// time, and the tensor cores multiply them and keep the sums in floats.
//
// Memory is fastest when a warp loads 512 neighbouring bytes. That is eight
// groups of one row of W, with a quad of lanes for each. So here the rows of a
// fragment are groups: those of W in A, and those of x in B. The product pairs
// every group with every other, and we keep only its diagonal.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int tile_rows = 4;  // of a block, whose quads share out the groups
constexpr int block_size = 128;
constexpr int quads = block_size / 4;
constexpr int quads_in_warp = warp_size / 4;

// (bits & mask) | others, in one instruction. The compiler would take two.
__device__ unsigned and_or(unsigned bits, unsigned mask, unsigned others) {
  asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(bits) : "r"(mask), "r"(others));
  return bits;
}

// Nibbles `i` and `i + 4` of a word, less 8, as a pair of halves. In the half
// 1,024, bit 0 is worth 1. So a nibble that is put in bits 0 to 3 adds its
// value. In the half 64, the same is true of bits 4 to 7, which saves a shift.
__device__ unsigned dequantise(unsigned word, int i) {
  const float base = i % 2 == 0 ? 1024 : 64;
  const unsigned mask = i % 2 == 0 ? 0x000f'000f : 0x00f0'00f0;
  const unsigned sum = and_or(word >> i / 2 * 8, mask, round_pair(base, base));
  return as_bits(__hsub2(as_halves(sum), __float2half2_rn(base + 8)));
}

// Multiplies a word from each of two rows by their pack of x. A sum may take
// its terms in any order, so x is paired up in the same way as the nibbles.
__device__ void multiply(Sums& sums, unsigned upper, unsigned lower, uint4 x) {
  const auto pair_up = [](unsigned first, unsigned second) {
    return FragmentB{
        as_bits(__lows2half2(as_halves(first), as_halves(second))),
        as_bits(__highs2half2(as_halves(first), as_halves(second)))};
  };
  const auto weights = [&](int i) {
    return FragmentA{dequantise(upper, i), dequantise(lower, i),
                     dequantise(upper, i + 1), dequantise(lower, i + 1)};
  };
  mma(sums, weights(0), pair_up(x.x, x.z));  // columns 0, 4, 1 and 5
  mma(sums, weights(2), pair_up(x.y, x.w));  // columns 2, 6, 3 and 7
}

__global__ void __launch_bounds__(block_size)
    multiply_rows(const uint4* weights, const __half* scales, const uint4* x,
                  float* y, int rows, int groups) {
  const int top = blockIdx.x * tile_rows;
  const int quad = threadIdx.x / 4;
  // A lane takes a quarter of a group: one uint4 of W, and four of x.
  const int quarter = threadIdx.x % 4;
  // A quad has one row of the sums, and each of its lanes has two columns.
  const int diagonal = quad % quads_in_warp;
  const bool has_diagonal = quarter == diagonal / 2;

  float totals[tile_rows] = {};
  // The whole warp must run mma, so a spare row or group repeats the last one.
  for (int first = quad - diagonal; first < groups; first += quads) {
    const int group = min(first + diagonal, groups - 1);
    uint4 words[tile_rows];
    __half scale[tile_rows];
    for (int r = 0; r < tile_rows; ++r) {
      const int i = min(top + r, rows - 1) * groups + group;
      words[r] = load_pack_once(&weights[4 * i + quarter]);
      scale[r] = scales[i];
    }
    uint4 packs[4];
    for (int p = 0; p < 4; ++p) packs[p] = x[4 * (4 * group + quarter) + p];
    __syncwarp();  // stops the compiler from putting any load off until later

    // The top half of A is one row of W, and the bottom half is the next.
#pragma unroll
    for (int r = 0; r < tile_rows; r += 2) {
      Sums sums = {};
      multiply(sums, words[r].x, words[r + 1].x, packs[0]);
      multiply(sums, words[r].y, words[r + 1].y, packs[1]);
      multiply(sums, words[r].z, words[r + 1].z, packs[2]);
      multiply(sums, words[r].w, words[r + 1].w, packs[3]);
      if (first + diagonal >= groups) continue;
      const bool is_even = diagonal % 2 == 0;
      totals[r] += (is_even ? sums[0] : sums[1]) * __half2float(scale[r]);
      totals[r + 1] +=
          (is_even ? sums[2] : sums[3]) * __half2float(scale[r + 1]);
    }
  }

  __shared__ float of_quads[quads][tile_rows];
  if (has_diagonal) {
    for (int r = 0; r < tile_rows; ++r) of_quads[quad][r] = totals[r];
  }
  __syncthreads();  // one thread for each row reads what all the quads wrote
  if (threadIdx.x < tile_rows && top + threadIdx.x < rows) {
    float total = 0;
    for (int q = 0; q < quads; ++q) total += of_quads[q][threadIdx.x];
    y[top + threadIdx.x] = total;
  }
}

}  // namespace

void int4_matvec(const std::uint32_t* weights, const __half* scales,
                 const __half* x, float* y, int rows, int columns,
                 cudaStream_t stream) {
  if (rows == 0) return;
  multiply_rows<<<ceil_div(rows, tile_rows), block_size, 0, stream>>>(
      reinterpret_cast<const uint4*>(weights), scales,
      reinterpret_cast<const uint4*>(x), y, rows, columns / int4_group);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
