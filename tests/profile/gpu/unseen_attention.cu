// Attention with heads of 64 features, from one thread per query to tensor cores.
#include <cuda_fp16.h>

#include "checked_trials.cuh"
#include "collectives.cuh"

constexpr int dim = 64;
constexpr float scale = 0.125F;
constexpr float masked = -1e30F;

template <typename T>
struct Heads {
  const T *q, *k, *v;
  float* out;

  // Checks one feature of a query that sees the keys from `first` up to `end`.
  __device__ bool is_right(int query, int feature, int first, int end) const {
    float total = 0, sum = 0;
    for (int key = first; key < end; ++key) {
      float score = 0;
      for (int d = 0; d < dim; ++d) score += float(q[query * dim + d]) * float(k[key * dim + d]);
      total += expf(score * scale);
      sum += expf(score * scale) * float(v[key * dim + feature]);
    }
    return is_near(out[query * dim + feature], sum / total, sizeof(T) == 2 ? 1e-3 : 1e-4);
  }
};

// A softmax that takes one score at a time. Earlier sums must be multiplied by `decay`.
struct OnlineSoftmax {
  float top = masked, total = 0, decay = 0, weight = 0;

  __device__ void add(float score) {
    const float new_top = fmaxf(top, score);
    decay = __expf(top - new_top);
    weight = __expf(score - new_top);
    total = total * decay + weight;
    top = new_top;
  }
};

__global__ void thread_per_query(Heads<float> heads, int length) {
  const int query = thread_x(), first = query / length * length;
  float q[dim], sums[dim] = {};
  for (int d = 0; d < dim; ++d) q[d] = heads.q[query * dim + d];
  OnlineSoftmax softmax;
  for (int key = first; key < first + length; ++key) {
    float score = 0;
    for (int d = 0; d < dim; ++d) score += q[d] * heads.k[key * dim + d];
    softmax.add(score * scale);
    for (int d = 0; d < dim; ++d)
      sums[d] = sums[d] * softmax.decay + softmax.weight * heads.v[key * dim + d];
  }
  for (int d = 0; d < dim; ++d) heads.out[query * dim + d] = sums[d] / softmax.total;
}

// The scores are at most 8 here, so the softmax needs no maximum.
__global__ void causal_block_per_query(Heads<float> heads) {
  extern __shared__ float weights[];
  const int first = blockIdx.y * gridDim.x, query = first + blockIdx.x, count = blockIdx.x + 1;
  float total = 0, sum = 0;
  for (int j = threadIdx.x; j < count; j += dim) {
    float score = 0;
    for (int d = 0; d < dim; ++d)
      score += heads.q[query * dim + d] * heads.k[(first + j) * dim + d];
    total += weights[j] = expf(score * scale);
  }
  total = block_sum(total);  // its barrier also publishes the weights
  for (int j = 0; j < count; ++j) sum += weights[j] * heads.v[(first + j) * dim + threadIdx.x];
  heads.out[query * dim + threadIdx.x] = sum / total;
}

__global__ void window_warp_per_query(Heads<float> heads, int length, int window) {
  const int query = thread_x() / 32, feature = threadIdx.x % 32 * 2;
  const auto load = [=](const float* array, int row) {
    return *reinterpret_cast<const float2*>(array + row * dim + feature);
  };
  const float2 q = load(heads.q, query);
  float2 sum{};
  OnlineSoftmax softmax;
  for (int key = query - min(query % length, window - 1); key <= query; ++key) {
    const float2 k = load(heads.k, key), v = load(heads.v, key);
    softmax.add(warp_sum(q.x * k.x + q.y * k.y) * scale);
    sum = {sum.x * softmax.decay + softmax.weight * v.x,
           sum.y * softmax.decay + softmax.weight * v.y};
  }
  *reinterpret_cast<float2*>(heads.out + query * dim + feature) = {sum.x / softmax.total,
                                                                   sum.y / softmax.total};
}

// A block takes 32 queries, with four lanes for each.
__global__ void shared_tiles(Heads<float> heads, int length) {
  __shared__ float keys[32 * dim], values[32 * dim];
  const int query = thread_x() / 4, part = threadIdx.x % 4, first = query / length * length;
  float q[16], sums[16] = {};
  for (int d = 0; d < 16; ++d) q[d] = heads.q[query * dim + 4 * d + part] * scale;
  OnlineSoftmax softmax;
  for (int tile = first; tile < first + length; tile += 32) {
    for (int i = threadIdx.x; i < 32 * dim; i += 128) {
      keys[i] = heads.k[tile * dim + i];
      values[i] = heads.v[tile * dim + i];
    }
    __syncthreads();  // the tiles are full
    for (int j = 0; j < 32; ++j) {
      float score = 0;
      for (int d = 0; d < 16; ++d) score += q[d] * keys[j * dim + 4 * d + part];
      softmax.add(warp_sum<4>(score));
      for (int d = 0; d < 16; ++d)
        sums[d] = sums[d] * softmax.decay + softmax.weight * values[j * dim + 4 * d + part];
    }
    __syncthreads();  // the tiles may be overwritten
  }
  for (int d = 0; d < 16; ++d) heads.out[query * dim + 4 * d + part] = sums[d] / softmax.total;
}

// Four warps take 16 queries each. A lane holds parts of the rows `row` and `row + 8`.
__global__ void causal_flash([[maybe_unused]] Heads<half> heads) {
#if __CUDA_ARCH__ >= 800
  __shared__ uint4 keys[64][9], values[64][9];  // padded against bank conflicts
  const int lane = threadIdx.x % 32, column = lane % 4 * 2, first = blockIdx.y * gridDim.x * 64;
  const int last = first + blockIdx.x * 64, row = last + threadIdx.x / 32 * 16 + lane / 4;
  unsigned q[4][4];
  for (int i = 0; i < 16; ++i)
    q[i / 4][i % 4] =
        *reinterpret_cast<const unsigned*>(heads.q + (row + i % 2 * 8) * dim + i / 2 * 8 + column);
  float sums[8][4] = {}, top[2] = {masked, masked}, total[2] = {};
  for (int tile = first; tile <= last; tile += 64) {
    for (int i = threadIdx.x; i < 512; i += 128) {
      keys[i / 8][i % 8] = reinterpret_cast<const uint4*>(heads.k)[tile * 8 + i];
      values[i / 8][i % 8] = reinterpret_cast<const uint4*>(heads.v)[tile * 8 + i];
    }
    __syncthreads();  // the tiles are full
    float scores[8][4] = {};
    unsigned fragment[4], weights[4][4];
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      load_matrices(fragment, &keys[i / 2 * 8 + lane % 8][i % 2 * 4 + lane / 8]);
      for (int j = 0; j < 2; ++j) mma(scores[i / 2], q[i % 2 * 2 + j], fragment + 2 * j);
    }
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      float new_top = top[r];
      for (int i = 0; i < 16; ++i) {
        float& score = scores[i / 2][2 * r + i % 2];
        score = tile + i / 2 * 8 + column + i % 2 > row + 8 * r ? masked : score * scale;
        new_top = fmaxf(new_top, score);
      }
      new_top = warp_max<4>(new_top);
      const float decay = __expf(top[r] - new_top);
      top[r] = new_top;
      total[r] *= decay;
      for (int i = 0; i < 8; ++i) {
        const float x = __expf(scores[i][2 * r] - new_top),
                    y = __expf(scores[i][2 * r + 1] - new_top);
        const half2 pair = __floats2half2_rn(x, y);
        weights[i / 2][i % 2 * 2 + r] = reinterpret_cast<const unsigned&>(pair);
        total[r] += x + y;
        for (int j = 0; j < 2; ++j) sums[i][2 * r + j] *= decay;
      }
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      load_transposed_matrices(fragment, &values[i / 4 * 16 + lane % 16][i % 4 * 2 + lane / 16]);
      for (int j = 0; j < 2; ++j) mma(sums[i % 4 * 2 + j], weights[i / 4], fragment + 2 * j);
    }
    __syncthreads();  // the tiles may be overwritten
  }
  for (int r = 0; r < 2; ++r) {
    const float inverse = 1 / warp_sum<4>(total[r]);
    for (int i = 0; i < 8; ++i)
      *reinterpret_cast<float2*>(heads.out + (row + 8 * r) * dim + i * 8 + column) = {
          sums[i][2 * r] * inverse, sums[i][2 * r + 1] * inverse};
  }
#endif
}

// A block takes one sequence. Each of its eight warps takes every eighth key.
__global__ void decode(Heads<half> heads, const int* starts) {
  __shared__ float tops[8], totals[8], sums[8][dim];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, end = starts[blockIdx.x + 1];
  const auto load = [=](const half* array, int row) {
    return __half22float2(reinterpret_cast<const half2*>(array)[row * 32 + lane]);
  };
  const float2 q = load(heads.q, blockIdx.x);
  float2 sum{};
  OnlineSoftmax softmax;
#pragma unroll 4
  for (int key = starts[blockIdx.x] + warp; key < end; key += 8) {
    const float2 k = load(heads.k, key), v = load(heads.v, key);
    softmax.add(warp_sum(q.x * k.x + q.y * k.y) * scale);
    sum = {sum.x * softmax.decay + softmax.weight * v.x,
           sum.y * softmax.decay + softmax.weight * v.y};
  }
  if (lane == 0) tops[warp] = softmax.top, totals[warp] = softmax.total;
  sums[warp][2 * lane] = sum.x, sums[warp][2 * lane + 1] = sum.y;
  __syncthreads();  // every warp's part is there
  if (threadIdx.x >= dim) return;
  float top = masked, total = 0, result = 0;
  for (float other : tops) top = fmaxf(top, other);
  for (int w = 0; w < 8; ++w) {
    total += __expf(tops[w] - top) * totals[w];
    result += __expf(tops[w] - top) * sums[w][threadIdx.x];
  }
  heads.out[blockIdx.x * dim + threadIdx.x] = result / total;
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const int sequences = trial.size(384, 5), tokens = trial.size(1 << 16, 128);
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the data must be repeatable
  std::vector<int> offsets{0};
  for (int i = 0; i < sequences; ++i)
    offsets.push_back(offsets.back() + 3 + random() % trial.size(i % 8 ? 1200 : 6000, 40));
  const auto starts = upload(offsets);
  const int cached = std::max(tokens, offsets.back());
  const auto q = random_array<half>(tokens * dim, 2, 1), k = random_array<half>(cached * dim, 2, 2),
             v = random_array<half>(cached * dim, 1, 3);
  const Heads<half> halves{q.data(), k.data(), v.data(), trial.out};
  const Heads<float> floats{trial.a, trial.b, trial.a + n / 2, trial.out};
  const int length = trial.size(512, 64), queries = trial.size(40, 2) * length;
  const int long_length = trial.size(2048, 128), window = trial.size(192, 9);

  const auto sees_all = [=] __device__(int i) {
    return floats.is_right(i, i % dim, i - i % length, i - i % length + length);
  };
  trial(
      "attention by threads", [&] { thread_per_query<<<queries / 64, 64>>>(floats, length); },
      queries, sees_all);
  trial(
      "causal attention by blocks",
      [&] {
        causal_block_per_query<<<dim3(length, queries / length / 2), dim, length * sizeof(float)>>>(
            floats);
      },
      queries / 2,
      [=] __device__(int i) { return floats.is_right(i, i % 61, i - i % length, i + 1); });
  trial(
      "sliding window by warps",
      [&] { window_warp_per_query<<<tokens / 8, 256>>>(floats, long_length, window); }, tokens,
      [=] __device__(int i) {
        return floats.is_right(i, i % 61, i - min(i % long_length, window - 1), i + 1);
      });
  trial(
      "attention by shared tiles", [&] { shared_tiles<<<queries / 32, 128>>>(floats, length); },
      queries, sees_all);
  trial(
      "causal flash attention",
      [&] { causal_flash<<<dim3(long_length / 64, tokens / long_length), 128>>>(halves); }, tokens,
      [=] __device__(int i) { return halves.is_right(i, i % 61, i - i % long_length, i + 1); });
  const int* start = starts.data();
  trial(
      "decoding with uneven lengths", [&] { decode<<<sequences, 256>>>(halves, start); },
      sequences * dim,
      [=] __device__(int i) {
        return halves.is_right(i / dim, i % dim, start[i / dim], start[i / dim + 1]);
      });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
