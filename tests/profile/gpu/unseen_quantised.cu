// Products with weights of eight or four bits. Both operands are stored with the depth innermost.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "checked_trials.cuh"
#include "collectives.cuh"

constexpr int group = 128;  // this many four-bit weights share a scale

__device__ int nibble(unsigned word, int place) {
  return static_cast<int>(word >> 4 * place & 15) - 8;
}

__global__ void bytes_by_threads(const int8_t* weights, const float* scales, const float* x,
                                 float* y, int depth) {
  const int row = thread_x();
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += weights[row * depth + k] * x[k];
  y[row] = sum * scales[row];
}

__global__ void dp4a_by_warps(const int4* __restrict__ weights, const int4* __restrict__ x, int* y,
                              int chunks) {
  const int row = thread_x() / 32, lane = threadIdx.x % 32;
  int sum = 0;
  for (int k = lane; k < chunks; k += 32) {
    const int4 w = weights[row * chunks + k], v = x[k];
    sum = __dp4a(w.x, v.x, __dp4a(w.y, v.y, __dp4a(w.z, v.z, __dp4a(w.w, v.w, sum))));
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

// A block takes four rows, so that each part of `x` is loaded once for the four.
__global__ void nibbles_by_blocks(const unsigned* weights, const float* scales, const float4* x,
                                  float* y, int words) {
  float sums[4] = {};
  for (int k = threadIdx.x; k < words; k += blockDim.x) {
    const float4 low = x[2 * k], high = x[2 * k + 1];
    const float values[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    for (int r = 0; r < 4; ++r) {
      const int place = (blockIdx.x * 4 + r) * words + k;
      const unsigned word = weights[place];
      float dot = 0;
      for (int j = 0; j < 8; ++j) dot += nibble(word, j) * values[j];
      sums[r] += dot * scales[place / (group / 8)];
    }
  }
  for (int r = 0; r < 4; ++r) {
    const float sum = block_sum(sums[r]);
    if (threadIdx.x == 0) y[blockIdx.x * 4 + r] = sum;
  }
}

// A block of 16 x 16 threads makes 64 x 64 outputs.
__global__ void dp4a_tiles(const int* a, const int* b, int* c, int words) {
  __shared__ int a_tile[64][17], b_tile[64][17];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 64, left = blockIdx.x * 64;
  int sums[4][4] = {};
  for (int start = 0; start < words; start += 16) {
    for (int row = y; row < 64; row += 16) {
      a_tile[row][x] = a[(top + row) * words + start + x];
      b_tile[row][x] = b[(left + row) * words + start + x];
    }
    __syncthreads();  // the tiles are full
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sums[i][j] = __dp4a(a_tile[y + 16 * i][k], b_tile[x + 16 * j][k], sums[i][j]);
    __syncthreads();  // the tiles may be overwritten
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      c[(top + y + 16 * i) * gridDim.x * 64 + left + x + 16 * j] = sums[i][j];
}

// Eight warps make 128 x 128 outputs, 32 x 64 each, while the next tiles are being copied.
__global__ void pipelined_mma([[maybe_unused]] const int4* a, [[maybe_unused]] const int4* b,
                              [[maybe_unused]] int* c, [[maybe_unused]] int chunks) {
#if __CUDA_ARCH__ >= 800
  __shared__ int4 a_tiles[2][128][5], b_tiles[2][128][5];  // padded against bank conflicts
  const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 64;
  const auto copy = [&](int step) {
    for (int row = threadIdx.x / 4; row < 128; row += 64) {
      const int k = step * 4 + lane % 4;
      __pipeline_memcpy_async(&a_tiles[step % 2][row][lane % 4],
                              &a[(blockIdx.y * 128 + row) * chunks + k], 16);
      __pipeline_memcpy_async(&b_tiles[step % 2][row][lane % 4],
                              &b[(blockIdx.x * 128 + row) * chunks + k], 16);
    }
    __pipeline_commit();
  };
  int sums[2][8][4] = {};
  copy(0);
  for (int step = 0; step < chunks / 4; ++step) {
    __pipeline_wait_prior(0);
    __syncthreads();  // these tiles have arrived, and nobody still reads the other two
    if (step + 1 < chunks / 4) copy(step + 1);
    unsigned a_parts[4][4], b_part[4];
    for (int i = 0; i < 4; ++i)
      load_matrices(a_parts[i],
                    &a_tiles[step % 2][top + i / 2 * 16 + lane % 16][i % 2 * 2 + lane / 16]);
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      load_matrices(b_part, &b_tiles[step % 2][left + j * 8 + lane % 8][lane / 8]);
      for (int i = 0; i < 4; ++i) mma(sums[i / 2][j], a_parts[i], b_part + i % 2 * 2);
    }
  }
  c += (blockIdx.y * 128 + top + lane / 4) * gridDim.x * 128 + blockIdx.x * 128 + left +
       lane % 4 * 2;
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 8; ++j)
      *reinterpret_cast<int2*>(c + i * 8 * gridDim.x * 128 + j * 8) = {
          sums[i / 2][j][i % 2 * 2], sums[i / 2][j][i % 2 * 2 + 1]};
#endif
}

// Four warps make 64 x 64 outputs. Only the weights go through shared memory.
__global__ void dequantising_wmma(const half* x, const unsigned* weights, const float* scales,
                                  float* y, int depth) {
  namespace wmma = nvcuda::wmma;
  __shared__ __align__(32) half tile[64][72];
  const int top = blockIdx.y * 64 + threadIdx.x / 32 * 16, left = blockIdx.x * 64,
            width = gridDim.x * 64;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0);
  for (int start = 0; start < depth; start += 64) {
    for (int i = threadIdx.x; i < 512; i += 128) {
      const int place = (left + i / 8) * depth + start + i % 8 * 8;
      const unsigned word = weights[place / 8];
      const float scale = scales[place / group];
      for (int j = 0; j < 8; j += 2)
        *reinterpret_cast<half2*>(&tile[i / 8][i % 8 * 8 + j]) =
            __floats2half2_rn(nibble(word, j) * scale, nibble(word, j + 1) * scale);
    }
    __syncthreads();  // the tile is full
    for (int k = 0; k < 64; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> inputs;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> part;
      wmma::load_matrix_sync(inputs, x + top * depth + start + k, depth);
      for (int j = 0; j < 4; ++j) {
        wmma::load_matrix_sync(part, &tile[j * 16][k], 72);
        wmma::mma_sync(sums[j], inputs, part, sums[j]);
      }
    }
    __syncthreads();  // the tile may be overwritten
  }
  for (int j = 0; j < 4; ++j)
    wmma::store_matrix_sync(y + top * width + left + j * 16, sums[j], width, wmma::mem_row_major);
}

template <typename T>
__device__ double byte_dot(const int8_t* weights, const T* x, int depth) {
  double sum = 0;
  for (int k = 0; k < depth; ++k) sum += weights[k] * static_cast<double>(x[k]);
  return sum;
}

// Each weight is rounded to the type of `x`, as in the kernels.
template <typename T>
__device__ double nibble_dot(const unsigned* weights, const float* scales, int row, const T* x,
                             int depth) {
  double sum = 0;
  for (int k = 0, i = row * depth; k < depth; ++k, ++i)
    sum += float(T(nibble(weights[i / 8], i % 8) * scales[i / group])) * float(x[k]);
  return sum;
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  unsigned *weights = trial.keys, *inputs = trial.keys + n / 2;
  const int8_t *weight_bytes = as<int8_t>(weights), *input_bytes = as<int8_t>(inputs);
  const float* scales = trial.b;
  float *x = trial.a, *y = trial.out;
  int* sums = as<int>(y);

  const int rows = trial.size(14336, 64), depth = trial.size(4096, 128), long_depth = 2 * depth;
  trial(
      "int8 matrix-vector by threads",
      [&] { bytes_by_threads<<<rows / 64, 64>>>(weight_bytes, scales, x, y, depth); }, rows,
      [=] __device__(int i) {
        return is_near(y[i] / 128, scales[i] * byte_dot(weight_bytes + i * depth, x, depth) / 128,
                       1e-3);
      });
  trial(
      "int8 matrix-vector with dp4a",
      [&] {
        dp4a_by_warps<<<rows / 8, 256>>>(as<int4>(weights), as<int4>(inputs), sums,
                                         long_depth / 16);
      },
      rows,
      [=] __device__(int i) {
        return sums[i] == byte_dot(weight_bytes + i * long_depth, input_bytes, long_depth);
      });
  trial(
      "int4 matrix-vector by blocks",
      [&] {
        nibbles_by_blocks<<<rows / 2, 128>>>(weights, scales, as<float4>(x), y, long_depth / 8);
      },
      2 * rows,
      [=] __device__(int i) {
        return is_near(y[i], nibble_dot(weights, scales, i, x, long_depth), 1e-3);
      });

  const int step = trial.size(251, 67);  // between the outputs that are checked
  const auto product_check = [=](int side) {
    return [=] __device__(int i) {
      return sums[i * step] == byte_dot(input_bytes + i * step / side * depth,
                                        weight_bytes + i * step % side * depth, depth);
    };
  };
  const int side = trial.size(1536, 64), large_side = trial.size(4096, 128);
  trial(
      "int8 product with dp4a tiles",
      [&] {
        dp4a_tiles<<<dim3(side / 64, side / 64), dim3(16, 16)>>>(as<int>(inputs), as<int>(weights),
                                                                 sums, depth / 4);
      },
      side * side / step, product_check(side));
  trial(
      "int8 product with pipelined mma",
      [&] {
        pipelined_mma<<<dim3(large_side / 128, large_side / 128), 256>>>(
            as<int4>(inputs), as<int4>(weights), sums, depth / 16);
      },
      large_side * large_side / step, product_check(large_side));

  const int tokens = trial.size(512, 64);
  const auto activations = random_array<half>(tokens * depth, 0.125F, 1);
  const half* half_x = activations.data();
  trial(
      "int4 product with wmma",
      [&] {
        dequantising_wmma<<<dim3(large_side / 64, tokens / 64), 128>>>(half_x, weights, scales, y,
                                                                       depth);
      },
      tokens * large_side / step,
      [=] __device__(int i) {
        const int token = i * step / large_side, row = i * step % large_side;
        return is_near(y[i * step], nibble_dot(weights, scales, row, half_x + token * depth, depth),
                       2e-3);
      });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
