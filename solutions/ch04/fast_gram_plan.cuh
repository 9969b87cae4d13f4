// Step 1 of fast_gram: share out a tile of the result among a block's threads.
#pragma once

namespace workbook::gram_steps {

constexpr int block_size = 128;
constexpr int warp_size = 32;
constexpr int quad_size = 4;  // the floats in a float4

// A block makes `Tile` by `Tile` entries, from runs of `Depth` cases. Each of
// its threads keeps a patch of `Rows` by `Columns` sums.
template <int Tile, bool Diagonal, int Rows, int Columns, int Depth>
struct Plan {
  static constexpr int tile = Tile;
  static constexpr bool diagonal = Diagonal;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;

  // A large patch needs over 200 registers, so few warps fit. They hide latency
  // by loading early, and not by their number.
  static constexpr int blocks_per_multiprocessor = rows > 8 ? 2 : 3;

  // A team of `down` by `across` threads covers the tile. If the block has
  // several teams, each takes some of the cases of every run.
  static constexpr int down = tile / rows;
  static constexpr int across = tile / columns;
  static constexpr int team_size = down * across;
  static constexpr int teams = block_size / team_size;
  static constexpr int team_depth = depth / teams;

  // Thread (tx, ty) owns rows ty + i * down and columns tx + j * across. Shared
  // memory serves float4s twice as fast when lanes want them in pairs, so each
  // group of four lanes is a square of 2 by 2.
  __device__ static unsigned tx() { return threadIdx.x / 2 % across; }
  __device__ static unsigned ty() {
    return threadIdx.x / (2 * across) * 2 % down + threadIdx.x % 2;
  }
  __device__ static unsigned team() { return threadIdx.x / team_size % teams; }

  // A patch is spread over its whole tile. So in a tile on the diagonal, a sum
  // above the patch's own diagonal is above the matrix's too, and is skipped.
  __device__ static constexpr bool needs(int i, int j) {
    return !diagonal || j <= i;
  }
};

// The narrowest X waits for memory, so it has long runs. The others wait for
// arithmetic, so they have the largest patches that fit: about 128 sums.
using Narrow = Plan</*Tile=*/32, /*Diagonal=*/true, /*Rows=*/8, /*Columns=*/8,
                    /*Depth=*/128>;
using Medium = Plan</*Tile=*/64, /*Diagonal=*/true, /*Rows=*/16, /*Columns=*/16,
                    /*Depth=*/32>;
using OnDiagonal = Plan</*Tile=*/128, /*Diagonal=*/true, /*Rows=*/16,
                        /*Columns=*/16, /*Depth=*/16>;
using BelowDiagonal = Plan</*Tile=*/128, /*Diagonal=*/false, /*Rows=*/16,
                           /*Columns=*/8, /*Depth=*/16>;

// The first row and the first column of a block's tile.
struct Corner {
  unsigned row;
  unsigned column;
};

template <typename P>
__device__ Corner find_corner() {
  // Tiles below the diagonal are numbered row by row, and row r has r of them.
  unsigned row = P::diagonal ? blockIdx.x : 1;
  unsigned column = blockIdx.x;
  while (!P::diagonal && column >= row) column -= row++;
  return {row * P::tile, column * P::tile};
}

}  // namespace workbook::gram_steps
