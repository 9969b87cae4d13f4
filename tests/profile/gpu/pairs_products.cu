// Pairs of a kernel and its improved version, which combine each row of one square matrix with each
// column of another.
#include <cuda_fp16.h>
#include <mma.h>

#include "checked_trials.cuh"

namespace {

__global__ void product(const float* a, const float* b, float* out, int side) {
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[thread_y() * side + k] * b[k * side + thread_x()];
  out[thread_y() * side + thread_x()] = sum;
}

__global__ void product_in_tiles(const float* a, const float* b, float* out, int side) {
  __shared__ float a_tile[32][32], b_tile[32][32];
  float sum = 0;
  for (int start = 0; start < side; start += 32) {
    a_tile[threadIdx.y][threadIdx.x] = a[thread_y() * side + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * side + thread_x()];
    __syncthreads();  // the tiles are complete
    for (int k = 0; k < 32; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();  // the tiles may be overwritten
  }
  out[thread_y() * side + thread_x()] = sum;
}

// The shortest paths of two steps. Each of 16 x 16 threads has `each` x `each` outputs.
template <int each>
__global__ void min_plus(const float* a, const float* b, float* out, int side) {
  __shared__ float a_tile[16 * each][16], b_tile[16][16 * each];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * 16 * each, top = blockIdx.y * 16 * each;
  float best[each][each];
  for (auto& row : best)
    for (float& length : row) length = INFINITY;
  for (int start = 0; start < side; start += 16) {
    for (int i = 0; i < 16 * each; i += 16) {
      a_tile[y + i][x] = a[(top + y + i) * side + start + x];
      b_tile[y][x + i] = b[(start + y) * side + left + x + i];
    }
    __syncthreads();  // the tiles are complete
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < each; ++i)
        for (int j = 0; j < each; ++j)
          best[i][j] = fminf(best[i][j], a_tile[y + 16 * i][k] + b_tile[k][x + 16 * j]);
    __syncthreads();  // the tiles may be overwritten
  }
  for (int i = 0; i < each; ++i)
    for (int j = 0; j < each; ++j) out[(top + y + 16 * i) * side + left + x + 16 * j] = best[i][j];
}

struct HalfTiles {
  __half a[64][32 + 8], b[32][64 + 8];

  // For a block of 256 threads, each of which copies eight halves to each tile.
  __device__ void load(const __half* from_a, const __half* from_b, int start, int side) {
    const int i = threadIdx.x * 8;
    __syncthreads();  // the last tiles have been used
    reinterpret_cast<uint4&>(a[i / 32][i % 32]) =
        reinterpret_cast<const uint4&>(from_a[(blockIdx.y * 64 + i / 32) * side + start + i % 32]);
    reinterpret_cast<uint4&>(b[i / 64][i % 64]) =
        reinterpret_cast<const uint4&>(from_b[(start + i / 64) * side + blockIdx.x * 64 + i % 64]);
    __syncthreads();  // the tiles are complete
  }
};

// Each thread has 4 x 4 outputs.
__global__ void half_product(const __half* a, const __half* b, float* out, int side) {
  __shared__ __align__(32) HalfTiles tiles;
  const int top = threadIdx.x / 16 * 4, left = threadIdx.x % 16 * 4;
  float sums[4][4] = {};
  for (int start = 0; start < side; start += 32) {
    tiles.load(a, b, start, side);
    for (int k = 0; k < 32; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sums[i][j] += __half2float(tiles.a[top + i][k]) * __half2float(tiles.b[k][left + j]);
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      out[(blockIdx.y * 64 + top + i) * side + blockIdx.x * 64 + left + j] = sums[i][j];
}

// Each warp has 16 x 32 outputs.
__global__ void half_product_by_wmma(const __half* a, const __half* b, float* out, int side) {
  namespace wmma = nvcuda::wmma;
  __shared__ __align__(32) HalfTiles tiles;
  const int top = threadIdx.x / 64 * 16, left = threadIdx.x / 32 % 2 * 32;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0);
  for (int start = 0; start < side; start += 32) {
    tiles.load(a, b, start, side);
    for (int k = 0; k < 32; k += 16) {
      wmma::load_matrix_sync(a_part, &tiles.a[top][k], 32 + 8);
      for (int j = 0; j < 2; ++j) {
        wmma::load_matrix_sync(b_part, &tiles.b[k][left + 16 * j], 64 + 8);
        wmma::mma_sync(sums[j], a_part, b_part, sums[j]);
      }
    }
  }
  float* corner = out + (blockIdx.y * 64 + top) * side + blockIdx.x * 64 + left;
  for (int j = 0; j < 2; ++j)
    wmma::store_matrix_sync(corner + 16 * j, sums[j], side, wmma::mem_row_major);
}

template <typename T>
__device__ double expected(const T* a, const T* b, int i, int side) {
  double sum = 0;
  for (int k = 0; k < side; ++k)
    sum += static_cast<float>(a[i - i % side + k]) * static_cast<float>(b[k * side + i % side]);
  return sum;
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const float* a = trial.a;
  const float* b = trial.b;
  float* out = trial.out;
  const int side = trial.size(2048, 128);
  const auto half_buffer = random_array<__half>(2 * side * side, 1, 1);
  const __half* half_a = half_buffer.data();
  const __half* half_b = half_a + side * side;
  const auto tiles = [=](int width) { return dim3(side / width, side / width); };

  // clang-format off
  trial.pair("matrix product", "tiling in shared memory",
             [=] { product<<<tiles(32), dim3(32, 32)>>>(a, b, out, side); },
             [=] { product_in_tiles<<<tiles(32), dim3(32, 32)>>>(a, b, out, side); },
             side * side, [=] __device__(int i) { return is_near(out[i], expected(a, b, i, side)); });
  trial.pair("min-plus product", "tiling in registers",
             [=] { min_plus<1><<<tiles(16), dim3(16, 16)>>>(a, b, out, side); },
             [=] { min_plus<4><<<tiles(64), dim3(16, 16)>>>(a, b, out, side); },
             side * side, [=] __device__(int i) {
               float best = INFINITY;
               for (int k = 0; k < side; ++k) best = fminf(best, a[i - i % side + k] + b[k * side + i % side]);
               return out[i] == best;
             });
  trial.pair("product of halves", "tensor cores",
             [=] { half_product<<<tiles(64), 256>>>(half_a, half_b, out, side); },
             [=] { half_product_by_wmma<<<tiles(64), 256>>>(half_a, half_b, out, side); },
             side * side, [=] __device__(int i) { return is_near(out[i], expected(half_a, half_b, i, side), 1e-3); });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
