// More kernels that the model was developed on: the layers of a language model.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "trials.cuh"

namespace {

__device__ float warp_sum(float value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(~0U, value, gap);
  return value;
}

__device__ float sum_in_block(float value) {
  __shared__ float parts[32];
  value = warp_sum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? parts[threadIdx.x % 32] : 0);
}

// A thread has a query, and the keys pass through shared memory.
template <int width>
__global__ void attend_by_threads(const float* q, const float* k, const float* v, float* out,
                                  bool is_causal) {
  __shared__ float keys[32][width];
  __shared__ float values[32][width];
  const int length = threads_in_grid();
  const int head = blockIdx.y * length * width;
  float query[width];
  float sums[width] = {};
  for (int d = 0; d < width; ++d) query[d] = q[head + thread_x() * width + d];
  float peak = -1e30F;
  float total = 0;
  for (int first = 0; first < (is_causal ? (blockIdx.x + 1) * blockDim.x : length); first += 32) {
    __syncthreads();
    for (int i = threadIdx.x; i < 32 * width; i += blockDim.x) {
      keys[i / width][i % width] = k[head + first * width + i];
      values[i / width][i % width] = v[head + first * width + i];
    }
    __syncthreads();
    for (int j = 0; j < 32; ++j) {
      float score = 0;
      for (int d = 0; d < width; ++d) score += query[d] * keys[j][d];
      const float shrink = __expf(peak - fmaxf(peak, score));
      peak = fmaxf(peak, score);
      const float weight = __expf(score - peak);
      total = total * shrink + weight;
      for (int d = 0; d < width; ++d) sums[d] = sums[d] * shrink + weight * values[j][d];
    }
  }
  for (int d = 0; d < width; ++d) out[head + thread_x() * width + d] = sums[d] / total;
}

// A warp has a query of 128, and reads the keys up to its own.
__global__ void attend_by_warps(const float4* q, const float4* k, const float4* v, float4* out) {
  const int head = blockIdx.y * threads_in_grid() + threadIdx.x % 32;
  const int row = thread_x() / 32;
  const float4 query = q[head + row * 32];
  float4 sum = {};
  float peak = -1e30F;
  float total = 0;
  for (int j = 0; j <= row; ++j) {
    const float4 key = k[head + j * 32];
    const float4 value = v[head + j * 32];
    const float score =
        warp_sum(query.x * key.x + query.y * key.y + query.z * key.z + query.w * key.w);
    const float shrink = expf(peak - fmaxf(peak, score));
    peak = fmaxf(peak, score);
    const float weight = expf(score - peak);
    total = total * shrink + weight;
    sum = {sum.x * shrink + weight * value.x, sum.y * shrink + weight * value.y,
           sum.z * shrink + weight * value.z, sum.w * shrink + weight * value.w};
  }
  out[head + row * 32] = {sum.x / total, sum.y / total, sum.z / total, sum.w / total};
}

// A block has a query of 64, and keeps its scores in shared memory.
__global__ void attend_by_blocks(const float* q, const float* k, const float* v, float* out,
                                 const unsigned* lengths, int most) {
  __shared__ float weights[4096];
  const int length = lengths == nullptr ? most : 1 + lengths[blockIdx.y] % most;
  const int row = blockIdx.y * gridDim.x + blockIdx.x;
  k += blockIdx.y * most * 64, v += blockIdx.y * most * 64;
  float total = 0;
  for (int j = threadIdx.x; j < length; j += blockDim.x) {
    float score = 0;
    for (int d = 0; d < 64; ++d) score += q[row * 64 + d] * k[j * 64 + d];
    total += weights[j] = expf(score / 8);
  }
  total = sum_in_block(total);
  if (threadIdx.x >= 64) return;
  float sum = 0;
  for (int j = 0; j < length; ++j) sum += weights[j] * v[j * 64 + threadIdx.x];
  out[row * 64 + threadIdx.x] = sum / total;
}

__global__ void scale_by_threads(const float* in, float* out, int columns) {
  float squares = 0;
  for (int c = 0; c < columns; ++c) squares += powf(in[thread_x() * columns + c], 2);
  for (int c = 0; c < columns; ++c)
    out[thread_x() * columns + c] = in[thread_x() * columns + c] * rsqrtf(squares);
}

template <typename Sum>
__global__ void standardise(const float* in, float* out, int columns) {
  in += blockIdx.x * columns, out += blockIdx.x * columns;
  Sum sum = 0;
  for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += in[c];
  const Sum mean = sum_in_block(sum) / columns;
  sum = 0;
  for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += (in[c] - mean) * (in[c] - mean);
  const Sum spread = sqrt(Sum{sum_in_block(sum)} / columns + 1);
  for (int c = threadIdx.x; c < columns; c += blockDim.x) out[c] = (in[c] - mean) / spread;
}

__global__ void scale_halves(const __half2* in, __half2* out) {
  const int first = thread_x() / 32 * 512 + threadIdx.x % 32;
  float2 kept[16];
  float squares = 0;
  for (int i = 0; i < 16; ++i) {
    kept[i] = __half22float2(in[first + 32 * i]);
    squares += kept[i].x * kept[i].x + kept[i].y * kept[i].y;
  }
  const float scale = rsqrtf(warp_sum(squares));
  for (int i = 0; i < 16; ++i)
    out[first + 32 * i] = __floats2half2_rn(kept[i].x * scale, kept[i].y * scale);
}

// Each block has a column, so that its lanes are far apart.
__global__ void centre_columns(const float* in, float* out, int rows) {
  float sum = 0;
  for (int r = threadIdx.x; r < rows; r += blockDim.x) sum += in[r * gridDim.x + blockIdx.x];
  const float mean = sum_in_block(sum) / rows;
  for (int r = threadIdx.x; r < rows; r += blockDim.x)
    out[r * gridDim.x + blockIdx.x] = in[r * gridDim.x + blockIdx.x] - mean;
}

__global__ void bytes_by_vector(const signed char* weights, const float* x, float* y, int columns) {
  const int row = thread_x() / 32;
  float sum = 0;
  for (int c = threadIdx.x % 32; c < columns; c += 32) sum += weights[row * columns + c] * x[c];
  y[row] = warp_sum(sum);
}

__global__ void nibbles_by_vector(const unsigned* weights, const __half* x, float* y, int words) {
  float sum = 0;
  for (int w = threadIdx.x % 32; w < words; w += 32) {
    const unsigned word = weights[thread_x() / 32 * words + w];
    for (int i = 0; i < 8; ++i)
      sum += (static_cast<int>(word >> 4 * i & 15) - 8) * __half2float(x[8 * w + i]);
  }
  y[thread_x() / 32] = warp_sum(sum);
}

__global__ void product_of_bytes(const signed char* a, const signed char* b, int* c, int side) {
  int sum = 0;
  for (int k = 0; k < side; ++k) sum += a[thread_y() * side + k] * b[k * side + thread_x()];
  c[thread_y() * side + thread_x()] = sum;
}

template <int each>
__global__ void product_by_dp4a(const int* a, const int* b, int* c, int side) {
  __shared__ int left[16 * each][17];
  __shared__ int right[16 * each][17];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  int sums[each][each] = {};
  for (int start = 0; start < side / 4; start += 16) {
    for (int i = 0; i < 16 * each; i += 16) {
      left[i + y][x] = a[(blockIdx.y * 16 * each + i + y) * (side / 4) + start + x];
      right[i + y][x] = b[(blockIdx.x * 16 * each + i + y) * (side / 4) + start + x];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < each; ++i)
        for (int j = 0; j < each; ++j)
          sums[i][j] = __dp4a(left[16 * i + y][k], right[16 * j + x][k], sums[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < each; ++i)
    for (int j = 0; j < each; ++j)
      c[((blockIdx.y * each + i) * 16 + y) * side + (blockIdx.x * each + j) * 16 + x] = sums[i][j];
}

template <bool is_int8>
__device__ void multiply(int (&d)[4], const int (&a)[4], int b0, int b1) {
#if __CUDA_ARCH__ >= 800
  if constexpr (is_int8) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
  } else {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
  }
#endif
}

__device__ void load_fragment(int (&r)[4], const int4* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

// Four warps, with `each` by `each` fragments of 16 by 16. A row of a tile has four packs.
template <bool is_int8, int each, int pitch, bool is_pipelined>
__global__ void product_by_mma(const int4* a, const int4* b, int4* c, int packs) {
  constexpr int rows = 32 * each;
  __shared__ int4 tiles[2][2][rows][pitch];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const auto fetch = [&](int start) {
    for (int i = 0; i < rows; i += 32) {
      for (int side = 0; side < 2; ++side) {
        const int row = i + threadIdx.x / 4;
        int4* to = &tiles[start / 4 % 2][side][row][lane % 4];
        const int4* from =
            (side == 0 ? a + blockIdx.y * rows * packs : b + blockIdx.x * rows * packs) +
            row * packs + start + lane % 4;
        is_pipelined ? __pipeline_memcpy_async(to, from, 16) : void(*to = *from);
      }
    }
    if (is_pipelined) __pipeline_commit();
  };
  int sums[each][2 * each][4] = {};
  if (is_pipelined) fetch(0);
  for (int start = 0; start < packs; start += 4) {
    is_pipelined ? __pipeline_wait_prior(0) : fetch(start);
    __syncthreads();
    if (is_pipelined && start + 4 < packs) fetch(start + 4);
    for (int k = 0; k < 4; k += 2) {
      int left[each][4];
      int right[each][4];
      for (int i = 0; i < each; ++i) {
        const auto& tile = tiles[start / 4 % 2];
        load_fragment(left[i], &tile[0][(warp / 2 * each + i) * 16 + lane % 16][k + lane / 16]);
        load_fragment(right[i], &tile[1][(warp % 2 * each + i) * 16 + lane % 16][k + lane / 16]);
      }
      for (int i = 0; i < each; ++i)
        for (int j = 0; j < 2 * each; ++j)
          multiply<is_int8>(sums[i][j], left[i], right[j / 2][j % 2], right[j / 2][j % 2 + 2]);
    }
  }
  c += (blockIdx.y * gridDim.x + blockIdx.x) * rows * rows / 4 + threadIdx.x;
  for (int i = 0; i < each; ++i)
    for (int j = 0; j < 2 * each; ++j)
      c[(i * 2 * each + j) * 128] = {sums[i][j][0], sums[i][j][1], sums[i][j][2], sums[i][j][3]};
}

}  // namespace

int main(int argc, char** argv) try {
  const Trials trial(argc, argv);
  float* a = trial.a;
  float* b = trial.b;
  float* out = trial.out;
  unsigned* keys = trial.keys;
  int4* a4 = as<int4>(a);
  int4* b4 = as<int4>(b);
  int4* out4 = as<int4>(out);

  // clang-format off
  trial("attention of width 32 by threads", [=] { attend_by_threads<32><<<dim3(8, 64), 128>>>(a, b, b + n / 2, out, false); });
  trial("causal attention of width 64 by threads", [=] { attend_by_threads<64><<<dim3(32, 24), 64>>>(a, b, b + n / 2, out, true); });
  trial("causal attention of width 128 by warps", [=] { attend_by_warps<<<dim3(256, 12), 128>>>(as<float4>(a), as<float4>(b), as<float4>(b + n / 2), as<float4>(out)); });
  trial("attention by blocks", [=] { attend_by_blocks<<<dim3(512, 12), 128>>>(a, b, b + n / 2, out, nullptr, 512); });
  trial("decoding by blocks", [=] { attend_by_blocks<<<dim3(1, 128), 256>>>(a, b, b + n / 2, out, keys, 4096); });
  trial("scaling by threads", [=] { scale_by_threads<<<128, 128>>>(a, out, 1024); });
  trial("standardising rows of 768", [=] { standardise<float><<<32'768, 256>>>(a, out, 768); });
  trial("standardising rows of 8192", [=] { standardise<float><<<4096, 1024>>>(a, out, 8192); });
  trial("standardising long rows in double", [=] { standardise<double><<<256, 512>>>(a, out, 1 << 17); });
  trial("scaling halves", [=] { scale_halves<<<8192, 128>>>(as<__half2>(a), as<__half2>(out)); });
  trial("centring columns", [=] { centre_columns<<<512, 256>>>(a, out, 32'768); });
  trial("bytes by vector", [=] { bytes_by_vector<<<2048, 256>>>(as<signed char>(keys), a, out, 8192); });
  trial("nibbles by vector", [=] { nibbles_by_vector<<<4096, 128>>>(keys, as<__half>(a), out, 1024); });
  trial("product of bytes", [=] { product_of_bytes<<<dim3(64, 64), dim3(16, 16)>>>(as<signed char>(a), as<signed char>(b), as<int>(out), 1024); });
  trial("dp4a 1 by 1", [=] { product_by_dp4a<1><<<dim3(128, 128), dim3(16, 16)>>>(as<int>(a), as<int>(b), as<int>(out), 2048); });
  trial("dp4a 8 by 8", [=] { product_by_dp4a<8><<<dim3(32, 32), dim3(16, 16)>>>(as<int>(a), as<int>(b), as<int>(out), 4096); });
  trial("mma on bytes 2 by 2", [=] { product_by_mma<true, 2, 5, false><<<dim3(64, 64), 128>>>(a4, b4, out4, 256); });
  trial("mma on bytes 4 by 4 in a pipeline", [=] { product_by_mma<true, 4, 5, true><<<dim3(32, 32), 128>>>(a4, b4, out4, 256); });
  trial("mma on halves with conflicts", [=] { product_by_mma<false, 2, 4, false><<<dim3(32, 32), 128>>>(a4, b4, out4, 256); });
  trial("mma on halves 4 by 4", [=] { product_by_mma<false, 4, 5, false><<<dim3(32, 32), 128>>>(a4, b4, out4, 512); });
  trial("mma on halves 4 by 4 in a pipeline", [=] { product_by_mma<false, 4, 5, true><<<dim3(32, 32), 128>>>(a4, b4, out4, 512); });
  // clang-format on
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
