// Quantised products that the model was developed on. Inputs are [row][depth], weights are
// [column][depth], and the output is [row][column].
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdint>

#include "checked_trials.cuh"
#include "collectives.cuh"

namespace {

// Weights of 8 bits have one scale per column.

__global__ void int8_naive(const int8_t* x, const int8_t* weights, const float* scales, float* out,
                           int depth) {
  int sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += x[thread_y() * depth + k] * weights[thread_x() * depth + k];
  out[thread_y() * threads_in_grid() + thread_x()] = sum * scales[thread_x()];
}

// A block of 16 x 16 threads has 64 x 64 outputs. `words` is a quarter of the depth.
__global__ void int8_dp4a(const int* x, const int* weights, const float* scales, float* out,
                          int words) {
  __shared__ int x_tile[64][17], weight_tile[64][17];
  const int tx = threadIdx.x, ty = threadIdx.y;
  int sums[4][4] = {};
  for (int start = 0; start < words; start += 16) {
    for (int i = ty; i < 64; i += 16) {
      x_tile[i][tx] = x[(blockIdx.y * 64 + i) * words + start + tx];
      weight_tile[i][tx] = weights[(blockIdx.x * 64 + i) * words + start + tx];
    }
    __syncthreads();  // the tiles are complete
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sums[i][j] = __dp4a(x_tile[ty + 16 * i][k], weight_tile[tx + 16 * j][k], sums[i][j]);
    __syncthreads();  // the tiles may be overwritten
  }
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const int column = blockIdx.x * 64 + tx + 16 * j;
      out[(blockIdx.y * 64 + ty + 16 * i) * gridDim.x * 64 + column] = sums[i][j] * scales[column];
    }
  }
}

// A block has 128 x 128 outputs, and each of its eight warps has 64 x 32.
__global__ void int8_mma(const int8_t* x, const int8_t* weights, const float* scales, float* out,
                         int depth) {
  __shared__ __align__(16) int8_t x_tiles[2][128][64 + 16], weight_tiles[2][128][64 + 16];
  const int lane = threadIdx.x % 32;
  const int top = threadIdx.x / 128 * 64;
  const int left = threadIdx.x / 32 % 4 * 32;
  const auto fetch = [&](int t) {
    for (int row = threadIdx.x / 4; row < 128; row += 64) {
      const int k = threadIdx.x % 4 * 16;
      const int from = row * depth + t * 64 + k;
      __pipeline_memcpy_async(&x_tiles[t % 2][row][k], x + blockIdx.y * 128 * depth + from, 16);
      __pipeline_memcpy_async(&weight_tiles[t % 2][row][k],
                              weights + blockIdx.x * 128 * depth + from, 16);
    }
    __pipeline_commit();
  };
  fetch(0);
  int sums[4][4][4] = {};
  for (int t = 0; t < depth / 64; ++t) {
    __pipeline_wait_prior(0);
    __syncthreads();  // these tiles have arrived, and no warp still reads the others
    if (t + 1 < depth / 64) fetch(t + 1);
    unsigned a[4], b[4][4];
    for (int j = 0; j < 4; ++j)
      load_matrices(b[j], &weight_tiles[t % 2][left + j * 8 + lane % 8][lane / 8 * 16]);
#pragma unroll
    for (int s = 0; s < 2; ++s) {
      for (int i = 0; i < 4; ++i) {
        load_matrices(a, &x_tiles[t % 2][top + i * 16 + lane % 16][s * 32 + lane / 16 * 16]);
        for (int j = 0; j < 4; ++j) mma(sums[i][j], a, b[j] + 2 * s);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      for (int r = 0; r < 4; ++r) {
        const int row = blockIdx.y * 128 + top + i * 16 + lane / 4 + r / 2 * 8;
        const int column = blockIdx.x * 128 + left + j * 8 + lane % 4 * 2 + r % 2;
        out[row * gridDim.x * 128 + column] = sums[i][j][r] * scales[column];
      }
    }
  }
}

// Weights of 4 bits are stored plus 8, the low half of a byte first, with one scale per group.
constexpr int group = 128;

__device__ int nibble(unsigned bits, int i) { return static_cast<int>(bits >> 4 * i & 15) - 8; }

// One row of input, and a warp per column.
__global__ void int4_by_bytes(const __half* x, const uint8_t* weights, const float* scales,
                              float* out, int depth) {
  const int column = thread_x() / 32;
  float sum = 0;
  for (int k = thread_x() % 32 * 2; k < depth; k += 64) {
    const int i = column * depth + k;
    sum += scales[i / group] * (nibble(weights[i / 2], 0) * __half2float(x[k]) +
                                nibble(weights[i / 2], 1) * __half2float(x[k + 1]));
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) out[column] = sum;
}

// The same with an input of 8 bits. A lane takes 32 weights at a time, which is one chunk.
__global__ void int4_dp4a(const int4* x, const uint4* weights, const float* scales, float* out,
                          int chunks) {
  const int column = thread_x() / 32;
  float sum = 0;
  for (int k = thread_x() % 32; k < chunks; k += 32) {
    const uint4 bits = weights[column * chunks + k];
    const int4 low = x[2 * k], high = x[2 * k + 1];
    int dot = 0;
    const auto add = [&](unsigned eight, int first, int second) {
      // The high half of a signed byte holds 16 times the weight, once its top bit is flipped.
      eight ^= 0x88888888;
      const int even = eight << 4 & 0xf0f0f0f0, odd = eight & 0xf0f0f0f0;
      dot = __dp4a(even, static_cast<int>(__byte_perm(first, second, 0x6420)), dot);
      dot = __dp4a(odd, static_cast<int>(__byte_perm(first, second, 0x7531)), dot);
    };
    add(bits.x, low.x, low.y);
    add(bits.y, low.z, low.w);
    add(bits.z, high.x, high.y);
    add(bits.w, high.z, high.w);
    sum += dot * scales[(column * chunks + k) / (group / 32)];
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) out[column] = sum / 16;
}

// A block turns its weights into halves in shared memory. Each of four warps has 16 x 64 outputs.
__global__ void int4_wmma(const __half* x, const unsigned* weights, const float* scales, float* out,
                          int depth) {
  namespace wmma = nvcuda::wmma;
  __shared__ __align__(32) __half tile[64][64 + 8];
  const int row = blockIdx.y * 64 + threadIdx.x / 32 * 16;
  const int columns = gridDim.x * 64;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0);
  for (int start = 0; start < depth; start += 64) {
    for (int word = threadIdx.x; word < 64 * 8; word += 128) {
      const int i = (blockIdx.x * 64 + word / 8) * depth + start + word % 8 * 8;
      const unsigned bits = weights[i / 8];
      const float scale = scales[i / group];
      for (int k = 0; k < 8; ++k) tile[word / 8][word % 8 * 8 + k] = nibble(bits, k) * scale;
    }
    __syncthreads();  // the tile is complete
    for (int k = 0; k < 64; k += 16) {
      wmma::load_matrix_sync(a, x + row * depth + start + k, depth);
      for (int j = 0; j < 4; ++j) {
        wmma::load_matrix_sync(b, &tile[j * 16][k], 64 + 8);
        wmma::mma_sync(sums[j], a, b, sums[j]);
      }
    }
    __syncthreads();  // the tile may be overwritten
  }
  for (int j = 0; j < 4; ++j)
    wmma::store_matrix_sync(out + row * columns + blockIdx.x * 64 + j * 16, sums[j], columns,
                            wmma::mem_row_major);
}

__device__ double int8_expected(const int8_t* x, const int8_t* weights, const float* scales, int i,
                                int columns, int depth) {
  int sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += x[i / columns * depth + k] * weights[i % columns * depth + k];
  return static_cast<double>(sum) * scales[i % columns];
}

// `Weight` is the type to which the kernel rounds a scaled weight.
template <typename Weight, typename T>
__device__ double int4_expected(const T* row, const unsigned* weights, const float* scales,
                                int column, int depth) {
  double sum = 0;
  for (int k = 0; k < depth; ++k) {
    const int i = column * depth + k;
    const Weight weight = nibble(weights[i / 8], i % 8) * scales[i / group];
    sum += static_cast<double>(static_cast<float>(weight)) * static_cast<float>(row[k]);
  }
  return sum;
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float* out = trial.out;
  const float* scales = trial.a;
  const int side = trial.size(4096, 256);
  const int outputs = trial.size(20'480, 64);  // of the products with one row
  const int batch = trial.size(512, 64);
  unsigned* packed = trial.keys;
  int8_t* weights = as<int8_t>(packed);
  int8_t* x = as<int8_t>(packed + n / 2);
  const auto half_buffer = random_array<__half>(batch * side, 1, 1);
  const __half* halves = half_buffer.data();

  // clang-format off
  trial("int8 product by threads", [=] { int8_naive<<<dim3(side / 64, side / 64), dim3(16, 16)>>>(x, weights, scales, out, side / 4); },
        side * side / 16, [=] __device__(int i) { return is_near(out[i], int8_expected(x, weights, scales, i, side / 4, side / 4)); });
  trial("int8 product by dp4a", [=] { int8_dp4a<<<dim3(side / 128, side / 128), dim3(16, 16)>>>(as<int>(x), as<int>(weights), scales, out, side / 4); },
        side * side / 4, [=] __device__(int i) { return is_near(out[i], int8_expected(x, weights, scales, i, side / 2, side)); });
  trial("int8 product by mma", [=] { int8_mma<<<dim3(side / 128, side / 128), 256>>>(x, weights, scales, out, side); },
        side * side, [=] __device__(int i) { return is_near(out[i], int8_expected(x, weights, scales, i, side, side)); });
  trial("int4 by vector in bytes", [=] { int4_by_bytes<<<outputs / 8, 256>>>(halves, as<uint8_t>(packed), scales, out, 8192); },
        outputs, [=] __device__(int i) { return is_near(out[i], int4_expected<float>(halves, packed, scales, i, 8192), 1e-3); });
  trial("int4 by vector by dp4a", [=] { int4_dp4a<<<outputs / 4, 128>>>(as<int4>(x), as<uint4>(packed), scales, out, 8192 / 32); },
        outputs, [=] __device__(int i) { return is_near(out[i] / 128, int4_expected<float>(x, packed, scales, i, 8192) / 128, 1e-3); });
  trial("int4 product by wmma", [=] { int4_wmma<<<dim3(side / 64, batch / 64), 128>>>(halves, packed, scales, out, side); },
        batch * side, [=] __device__(int i) { return is_near(out[i], int4_expected<__half>(halves + i / side * side, packed, scales, i % side, side), 2e-2); });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
