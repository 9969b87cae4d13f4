// Attention kernels that the model was developed on. Each array is [head][position][width].
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "checked_trials.cuh"
#include "collectives.cuh"

namespace {

constexpr int width = 64;
constexpr float scale = 0.125F;  // 1 / sqrt(width)

// The softmax of scores that come one at a time.
struct OnlineSoftmax {
  float largest = -INFINITY;
  float total = 0;

  // Returns the factor for what has been summed so far, and the weight of the new value.
  __device__ float2 add(float score) {
    const float next = fmaxf(largest, score);
    const float2 factors{__expf(largest - next), __expf(score - next)};
    largest = next;
    total = total * factors.x + factors.y;
    return factors;
  }
};

__global__ void thread_per_query(const float* q, const float* k, const float* v, float* out,
                                 int length) {
  const int first = thread_x() / length * length;
  float sums[width] = {};
  OnlineSoftmax softmax;
  for (int key = first; key < first + length; ++key) {
    float score = 0;
    for (int d = 0; d < width; ++d) score += q[thread_x() * width + d] * k[key * width + d];
    const auto [old, weight] = softmax.add(score * scale);
    for (int d = 0; d < width; ++d) sums[d] = sums[d] * old + weight * v[key * width + d];
  }
  for (int d = 0; d < width; ++d) out[thread_x() * width + d] = sums[d] / softmax.total;
}

__global__ void causal_block_per_query(const float* q, const float* k, const float* v, float* out) {
  extern __shared__ float weights[];
  const int first = blockIdx.y * gridDim.x;
  const int row = first + blockIdx.x;
  const int keys = blockIdx.x + 1;
  float total = 0;
  for (int key = threadIdx.x; key < keys; key += blockDim.x) {
    float score = 0;
    for (int d = 0; d < width; ++d) score += q[row * width + d] * k[(first + key) * width + d];
    weights[key] = expf(score * scale);  // these scores are too small to overflow
    total += weights[key];
  }
  total = block_sum(total);  // its barriers also complete `weights`
  if (threadIdx.x >= width) return;
  float sum = 0;
  for (int key = 0; key < keys; ++key) sum += weights[key] * v[(first + key) * width + threadIdx.x];
  out[row * width + threadIdx.x] = sum / total;
}

__global__ void causal_warp_per_query(const float2* q, const float2* k, const float2* v,
                                      float2* out, int length) {
  const int row = thread_x() / 32;
  const int lane = thread_x() % 32;
  const float2 query = q[thread_x()];
  float2 sum{};
  OnlineSoftmax softmax;
  for (int j = row / length * length; j <= row; ++j) {
    const float2 key = k[j * 32 + lane];
    const float2 value = v[j * 32 + lane];
    const auto [old, weight] = softmax.add(warp_sum(query.x * key.x + query.y * key.y) * scale);
    sum = {sum.x * old + weight * value.x, sum.y * old + weight * value.y};
  }
  out[thread_x()] = {sum.x / softmax.total, sum.y / softmax.total};
}

constexpr int tile = 64;

// A thread per query, with the keys and values in shared memory.
__global__ void causal_tiles(const float* q, const float* k, const float* v, float* out) {
  __shared__ float keys[tile][width], values[tile][width];
  const int first = blockIdx.y * threads_in_grid();
  const int row = first + thread_x();
  float query[width], sums[width] = {};
  for (int d = 0; d < width; ++d) query[d] = q[row * width + d] * scale;
  OnlineSoftmax softmax;
  for (int start = first; start <= row; start += tile) {
    for (int j = 0; j < tile; ++j) {
      keys[j][threadIdx.x] = k[(start + j) * width + threadIdx.x];
      values[j][threadIdx.x] = v[(start + j) * width + threadIdx.x];
    }
    __syncthreads();  // the tile is complete
    for (int j = 0; j < tile && start + j <= row; ++j) {
      float score = 0;
      for (int d = 0; d < width; ++d) score += query[d] * keys[j][d];
      const auto [old, weight] = softmax.add(score);
      for (int d = 0; d < width; ++d) sums[d] = sums[d] * old + weight * values[j][d];
    }
    __syncthreads();  // the tile may be overwritten
  }
  for (int d = 0; d < width; ++d) out[row * width + d] = sums[d] / softmax.total;
}

__device__ unsigned pack(const float* two) {
  const __half2_raw halves = __floats2half2_rn(two[0], two[1]);
  return halves.x | static_cast<unsigned>(halves.y) << 16;
}

// FlashAttention-2. Each of four warps has 16 queries, and each lane has parts of rows `row` and
// `row + 8`. The blocks with the most keys come first.
__global__ void causal_flash(const __half* q, const __half* k, const __half* v, float* out) {
  __shared__ __align__(16) __half keys[2][tile][width + 8], values[2][tile][width + 8];
  const int lane = threadIdx.x % 32;
  const int first = blockIdx.y * gridDim.x * tile;
  const int last_tile = gridDim.x - 1 - blockIdx.x;
  const int row = last_tile * tile + threadIdx.x / 32 * 16 + lane / 4;
  const int column = lane % 4 * 2;
  const auto fetch = [&](int t) {
    for (int i = threadIdx.x; i < tile * 8; i += 128) {
      const int from = (first + t * tile) * width + i * 8;
      __pipeline_memcpy_async(&keys[t % 2][i / 8][i % 8 * 8], k + from, 16);
      __pipeline_memcpy_async(&values[t % 2][i / 8][i % 8 * 8], v + from, 16);
    }
    __pipeline_commit();
  };
  fetch(0);
  unsigned query[4][4], b[4];
  for (int s = 0; s < 4; ++s)
    for (int r = 0; r < 4; ++r)
      query[s][r] = *reinterpret_cast<const unsigned*>(q + (first + row + r % 2 * 8) * width +
                                                       s * 16 + r / 2 * 8 + column);
  float sums[8][4] = {}, totals[2] = {}, largest[2] = {-INFINITY, -INFINITY};
  for (int t = 0; t <= last_tile; ++t) {
    __pipeline_wait_prior(0);
    __syncthreads();  // this tile has arrived, and no warp still reads the other
    if (t < last_tile) fetch(t + 1);
    float scores[8][4] = {};
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      for (int s = 0; s < 4; s += 2) {
        load_matrices(b, &keys[t % 2][j * 8 + lane % 8][s * 16 + lane / 8 * 8]);
        mma(scores[j], query[s], b);
        mma(scores[j], query[s + 1], b + 2);
      }
    }
    if (t == last_tile)
      for (int j = 0; j < 8; ++j)
        for (int r = 0; r < 4; ++r)
          if (t * tile + j * 8 + column + r % 2 > row + r / 2 * 8) scores[j][r] = -INFINITY;
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      float next = largest[h];
      for (const auto& four : scores) next = fmaxf(next, fmaxf(four[2 * h], four[2 * h + 1]));
      next = warp_max<4>(next);
      const float old = __expf((largest[h] - next) * scale);
      largest[h] = next;
      totals[h] *= old;
      for (int j = 0; j < 8; ++j) {
        for (int r = 2 * h; r < 2 * h + 2; ++r) {
          scores[j][r] = __expf((scores[j][r] - next) * scale);
          totals[h] += scores[j][r];
          sums[j][r] *= old;
        }
      }
    }
#pragma unroll
    for (int s = 0; s < 8; s += 2) {
      const unsigned weights[4] = {pack(scores[s]), pack(scores[s] + 2), pack(scores[s + 1]),
                                   pack(scores[s + 1] + 2)};
      for (int j = 0; j < 8; j += 2) {
        load_transposed_matrices(b, &values[t % 2][s * 8 + lane % 16][j * 8 + lane / 16 * 8]);
        mma(sums[j], weights, b);
        mma(sums[j + 1], weights, b + 2);
      }
    }
  }
  for (float& total : totals) total = 1 / warp_sum<4>(total);
  for (int j = 0; j < 8; ++j)
    for (int r = 0; r < 4; ++r)
      out[(first + row + r / 2 * 8) * width + j * 8 + column + r % 2] = sums[j][r] * totals[r / 2];
}

// One query per block, against a cache of its own length. Each of eight warps takes every eighth
// key.
__global__ void decode(const __half2* q, const __half2* k, const __half2* v, const int* starts,
                       float2* out) {
  __shared__ float log_totals[8];
  __shared__ float2 sums[8][32];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const float2 query = __half22float2(q[blockIdx.x * 32 + lane]);
  float2 sum{};
  OnlineSoftmax softmax;
  for (int j = starts[blockIdx.x] + warp; j < starts[blockIdx.x + 1]; j += 8) {
    const float2 key = __half22float2(k[j * 32 + lane]);
    const float2 value = __half22float2(v[j * 32 + lane]);
    const auto [old, weight] = softmax.add(warp_sum(query.x * key.x + query.y * key.y) * scale);
    sum = {sum.x * old + weight * value.x, sum.y * old + weight * value.y};
  }
  sums[warp][lane] = {sum.x / softmax.total, sum.y / softmax.total};
  if (lane == 0) log_totals[warp] = softmax.largest + __logf(softmax.total);
  __syncthreads();  // every warp's part is there
  if (warp > 0) return;
  sum = {};
  softmax = {};
  for (int part = 0; part < 8; ++part) {
    const auto [old, weight] = softmax.add(log_totals[part]);
    sum = {sum.x * old + weight * sums[part][lane].x, sum.y * old + weight * sums[part][lane].y};
  }
  out[blockIdx.x * 32 + lane] = {sum.x / softmax.total, sum.y / softmax.total};
}

template <typename T>
struct Inputs {
  T *q, *k, *v;

  // Element `i` of the output, for a query that sees the keys from `first` up to `end`.
  __device__ double expected(int i, int first, int end) const {
    double sum = 0, total = 0;
    for (int key = first; key < end; ++key) {
      float score = 0;
      for (int d = 0; d < width; ++d)
        score +=
            static_cast<float>(q[i / width * width + d]) * static_cast<float>(k[key * width + d]);
      const double weight = exp(static_cast<double>(score) * scale);
      sum += weight * static_cast<float>(v[key * width + i % width]);
      total += weight;
    }
    return sum / total;
  }

  __device__ double causal(int i, int length) const {
    return expected(i, i / width / length * length, i / width + 1);
  }
};

// Where each cache starts, and where the last ends. One in eight may be long.
std::vector<int> cache_starts(int caches, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> starts{0};
  for (int i = 0; i < caches; ++i) {
    const int longest = random() % 8 == 0 ? 8192 : 1024;
    starts.push_back(starts.back() + 64 + random() % longest);
  }
  return starts;
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float* out = trial.out;
  const int heads = trial.size(24, 2);
  const int length = trial.size(1024, 192);
  const int rows = heads * length;
  const int long_length = trial.size(4096, 256);

  const int caches = trial.size(384, 6);
  const std::vector<int> offsets = cache_starts(caches, 1);
  const auto starts_buffer = upload(offsets);
  const int* starts = starts_buffer.data();

  const int half_count = std::max(offsets.back(), heads * long_length) * width;
  const auto float_buffer = random_array<float>(3 * rows * width, 2, 2);
  const auto half_buffer = random_array<__half>(3 * half_count, 2, 3);
  const Inputs<float> f{float_buffer.data(), float_buffer.data() + rows * width,
                        float_buffer.data() + 2 * rows * width};
  const Inputs<__half> h{half_buffer.data(), half_buffer.data() + half_count,
                         half_buffer.data() + 2 * half_count};
  const auto is_causal = [=] __device__(int i) { return is_near(out[i], f.causal(i, length)); };

  // clang-format off
  trial("attention by threads", [=] { thread_per_query<<<rows / 128, 128>>>(f.q, f.k, f.v, out, length / 4); },
        rows * width, [=] __device__(int i) {
          const int first = i / width / (length / 4) * (length / 4);
          return is_near(out[i], f.expected(i, first, first + length / 4));
        });
  trial("causal attention by blocks", [=] { causal_block_per_query<<<dim3(length, heads), 128, length * sizeof(float)>>>(f.q, f.k, f.v, out); },
        rows * width, is_causal);
  trial("causal attention by warps", [=] { causal_warp_per_query<<<rows / 8, 256>>>(as<float2>(f.q), as<float2>(f.k), as<float2>(f.v), as<float2>(out), length); },
        rows * width, is_causal);
  trial("causal attention in tiles", [=] { causal_tiles<<<dim3(length / tile, heads), tile>>>(f.q, f.k, f.v, out); },
        rows * width, is_causal);
  trial("causal flash attention", [=] { causal_flash<<<dim3(long_length / tile, heads), 128>>>(h.q, h.k, h.v, out); },
        heads * long_length * width, [=] __device__(int i) { return is_near(out[i], h.causal(i, long_length), 2e-3); });
  trial("decoding with uneven caches", [=] { decode<<<caches, 256>>>(as<__half2>(h.q), as<__half2>(h.k), as<__half2>(h.v), starts, as<float2>(out)); },
        caches * width, [=] __device__(int i) { return is_near(out[i], h.expected(i, starts[i / width], starts[i / width + 1])); });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
