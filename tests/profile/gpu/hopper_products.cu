// Products with `wgmma`. Unless a comment says otherwise, both operands have the depth innermost.
#include "common/cuda/async_copy.hpp"
#include "hopper.cuh"

using namespace workbook;

// A warp stores its 16 rows of sums, from `corner` on.
template <int count>
__device__ void store_sums(const Sums (&sums)[count], float* corner, int width) {
#pragma unroll
  for (int j = 0; j < count; ++j)
    for (int i = 0; i < 4; i += 2)
      *reinterpret_cast<float2*>(corner + row_of_sum(i) * width + 8 * j + column_of_sum(i)) = {
          sums[j][i], sums[j][i + 1]};
}

// One warpgroup makes 64 x 128 outputs. It waits for each copy, and then for each product.
__global__ void one_stage(const __grid_constant__ CUtensorMap a,
                          const __grid_constant__ CUtensorMap b, float* c, int depth) {
  __shared__ Box<bfloat16, 64> a_box;
  __shared__ Box<bfloat16, 128> b_box;
  __shared__ Barrier full;
  set_up(full);
  const int top = blockIdx.y * 64, left = blockIdx.x * 128, width = gridDim.x * 128;
  Sums sums[128 / 8] = {};
  for (int k = 0; k < depth; k += 64) {
    if (threadIdx.x == 0) {
      full.arrive_and_expect(sizeof a_box + sizeof b_box);
      load_box(a_box, a, {top, k}, full);
      load_box(b_box, b, {left, k}, full);
    }
    full.wait(k / 64);
    wgmma_fence(sums);
    for (int step = 0; step < steps_in_box; ++step)
      wgmma_bfloat16(sums, describe_step(a_box, 0, step), describe_step(b_box, 0, step));
    wgmma_commit();
    wgmma_wait<0>(sums);
    __syncthreads();  // the boxes may be overwritten
  }
  store_sums(sums, c + (top + threadIdx.x / 32 * 16) * width + left, width);
}

struct Fp8Stage {
  Box<fp8, 128> a, b;
};
using Fp8Ring = Ring<Fp8Stage, 5>;

// Two warpgroups and a producer warp make 128 x 128 outputs. Each 128 x 128 weights of B share a
// scale, so the threads add each stage's product to a second set of sums.
__global__ void __launch_bounds__(288)
    scaled_fp8(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
               const float* scales, float* c, int turns) {
  auto& ring = dynamic_shared<Fp8Ring>();
  set_up(ring, 8);
  const int top = blockIdx.y * 128, left = blockIdx.x * 128, width = gridDim.x * 128;
  const int warp = uniform_warp();
  if (warp == 8) {
    for (int turn = 0; turn < turns && threadIdx.x == 256; ++turn)
      ring.fill(turn, [&](Fp8Stage& stage, Barrier& full) {
        load_box(stage.a, a, {top, 128 * turn}, full);
        load_box(stage.b, b, {left, 128 * turn}, full);
      });
    return;
  }
  Sums sums[128 / 8] = {}, part[128 / 8] = {};
  for (int turn = 0; turn < turns; ++turn) {
    const float scale = scales[blockIdx.x * turns + turn];
    const Fp8Stage& stage = ring.acquire(turn);
    wgmma_fence(part);
    for (int step = 0; step < steps_in_box; ++step)
      wgmma_fp8(part, describe_step(stage.a, warp / 4 * 64, step), describe_step(stage.b, 0, step),
                step > 0);
    wgmma_commit();
    wgmma_wait<0>(part);
    ring.release(turn);
#pragma unroll
    for (int i = 0; i < 64; ++i) sums[i / 4][i % 4] += scale * part[i / 4][i % 4];
  }
  store_sums(sums, c + (top + warp * 16) * width + left, width);
}

struct NarrowStage {
  Box<half, 64> weights;
  Box<half, 16> tokens;
};

// A warpgroup and a producer warp multiply 64 rows of weights by only 16 tokens.
__global__ void narrow_product(const __grid_constant__ CUtensorMap weights,
                               const __grid_constant__ CUtensorMap tokens, float* c, int turns) {
  __shared__ Ring<NarrowStage, 3> ring;
  set_up(ring, 4);
  const int top = blockIdx.x * 64, warp = uniform_warp();
  if (warp == 4) {
    for (int turn = 0; turn < turns && threadIdx.x == 128; ++turn)
      ring.fill(turn, [&](NarrowStage& stage, Barrier& full) {
        load_box(stage.weights, weights, {top, 64 * turn}, full);
        load_box(stage.tokens, tokens, {0, 64 * turn}, full);
      });
    return;
  }
  Sums sums[16 / 8] = {};
  for (int turn = 0; turn < turns; ++turn) {
    const NarrowStage& stage = ring.acquire(turn);
    wgmma_fence(sums);
    for (int step = 0; step < steps_in_box; ++step)
      wgmma_narrow(sums, describe_step(stage.weights, 0, step),
                   describe_step(stage.tokens, 0, step));
    wgmma_commit();
    wgmma_wait<0>(sums);
    ring.release(turn);
  }
  store_sums(sums, c + (top + warp * 16) * 16, 16);
}

// A warp loads 16 rows of 64 halves straight from global memory, as fragments of A.
__device__ void load_fragments(FragmentA (&fragments)[4], const half* rows) {
  const auto* pairs = reinterpret_cast<const unsigned*>(rows + row_of_sum(0) * 64);
  for (int step = 0; step < 4; ++step) {
    const unsigned* pair = pairs + 8 * step + threadIdx.x % 4;
    fragments[step] = {pair[0], pair[8 * 32], pair[4], pair[8 * 32 + 4]};
  }
}

// One warpgroup per product of 64 x 64 matrices. The threads copy B, whose depth is outermost.
__global__ void batched_products(const half* a, const half* b, float* c) {
  __shared__ Box<half, 64> b_box;
  const int start = blockIdx.x * 4096, warp_start = start + threadIdx.x / 32 * 16 * 64;
  for (int i = 8 * threadIdx.x; i < 4096; i += 8 * warpgroup_size)
    copy_async(b_box.at(i / 64, i % 64), b + start + i, true);
  commit_copies();
  FragmentA fragments[4];
  load_fragments(fragments, a + warp_start);
  wait_for_copies<0>();
  fence_async_proxy();
  __syncthreads();  // the box is full
  Sums sums[64 / 8] = {};
  wgmma_fence(sums, fragments);
  for (int step = 0; step < 4; ++step)
    wgmma<Layout::k_by_n>(sums, fragments[step], describe(b_box, 16 * step, 0));
  wgmma_commit();
  wgmma_wait<0>(sums);
  store_sums(sums, c + warp_start, 64);
}

// Attention for heads of 64 features. A warpgroup keeps 64 queries and their weights in registers.
// The next 64 keys and values are copied meanwhile, but the softmax overlaps with no product.
__global__ void attention(const half* queries, const __grid_constant__ CUtensorMap keys,
                          const __grid_constant__ CUtensorMap values, float* out) {
  struct Stage {
    Box<half, 64> keys, values;
  };
  __shared__ Ring<Stage, 2> ring;
  set_up(ring, 4);
  const int turns = gridDim.x, first_key = blockIdx.y * turns * 64;
  const int warp_start = (first_key + blockIdx.x * 64 + threadIdx.x / 32 * 16) * 64;
  const auto fetch = [&](int turn) {
    if (threadIdx.x == 0 && turn < turns)
      ring.fill(turn, [&](Stage& stage, Barrier& full) {
        load_box(stage.keys, keys, {first_key + 64 * turn, 0}, full);
        load_box(stage.values, values, {first_key + 64 * turn, 0}, full);
      });
    __syncwarp();  // the whole warp starts the next product
  };
  fetch(0);
  FragmentA query[4], weights[4];
  load_fragments(query, queries + warp_start);
  Sums sums[8] = {}, scores[8] = {};
  float maxima[2] = {-INFINITY, -INFINITY}, totals[2] = {};  // of this lane's two rows
  for (int turn = 0; turn < turns; ++turn) {
    fetch(turn + 1);
    const Stage& stage = ring.acquire(turn);
    wgmma_fence(scores, query);
    for (int step = 0; step < 4; ++step)
      wgmma<Layout::n_by_k>(scores, query[step], describe(stage.keys, 0, 16 * step), step > 0);
    wgmma_commit();
    wgmma_wait<0>(scores);
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float maximum = maxima[row];
      for (const Sums& each : scores)
        maximum = fmaxf(maximum, fmaxf(each[2 * row], each[2 * row + 1]));
      maximum = warp_max<4>(maximum);
      const float decay = __expf((maxima[row] - maximum) / 8);
      maxima[row] = maximum;
      totals[row] *= decay;
      for (int j = 0; j < 8; ++j)
        for (int i = 2 * row; i < 2 * row + 2; ++i) {
          scores[j][i] = __expf((scores[j][i] - maximum) / 8);
          totals[row] += scores[j][i];
          sums[j][i] *= decay;
        }
    }
    for (int j = 0; j < 4; ++j) weights[j] = round_sums(scores[2 * j], scores[2 * j + 1]);
    wgmma_fence(sums, weights);
    for (int step = 0; step < 4; ++step)
      wgmma<Layout::k_by_n>(sums, weights[step], describe(stage.values, 16 * step, 0));
    wgmma_commit();
    wgmma_wait<0>(sums, weights);
    ring.release(turn);
  }
  for (float& total : totals) total = 1 / warp_sum<4>(total);
  for (Sums& each : sums)
    for (int i = 0; i < 4; ++i) each[i] *= totals[i / 2];
  store_sums(sums, out + warp_start, 64);
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float* c = trial.out;
  const int step = trial.size(251, 37);  // between the outputs that are checked

  const int side = trial.size(3072, 256), depth = trial.size(3072, 768), turns = depth / 128;
  const auto bfloat16s = random_array<bfloat16>(2 * side * depth, 0.5F, 1);
  const bfloat16 *a = bfloat16s.data(), *b = a + side * depth;
  const auto a_map = matrix_map<64>(a, side, depth), b_map = matrix_map<128>(b, side, depth);
  trial(
      "bfloat16 product with one stage",
      [&] { one_stage<<<dim3(side / 128, side / 64), 128>>>(a_map, b_map, c, depth); },
      side * side / step,
      [=] __device__(int i) {
        const int row = i * step / side, column = i * step % side;
        return is_near(c[i * step], dot(a + row * depth, b + column * depth, depth), 2e-3);
      });

  const auto fp8s = random_array<fp8>(2 * side * depth, 0.5F, 2);
  const fp8 *a8 = fp8s.data(), *b8 = a8 + side * depth;
  const auto a8_map = matrix_map<128>(a8, side, depth), b8_map = matrix_map<128>(b8, side, depth);
  const float* scales = trial.b;
  allow_shared_bytes(scaled_fp8, sizeof(Fp8Ring));
  trial(
      "FP8 product with a producer warp",
      [&] {
        scaled_fp8<<<dim3(side / 128, side / 128), 288, sizeof(Fp8Ring)>>>(a8_map, b8_map, scales,
                                                                           c, turns);
      },
      side * side / step,
      [=] __device__(int i) {
        const int row = i * step / side, column = i * step % side;
        double sum = 0;
        for (int k = 0; k < depth; k += 128)
          sum += scales[column / 128 * turns + k / 128] *
                 dot(a8 + row * depth + k, b8 + column * depth + k, 128);
        return is_near(c[i * step], sum, 2e-2);  // FP8 products keep fewer bits in their sums
      });

  const int rows = trial.size(14336, 128);
  const auto halves = random_array<half>((rows + 16) * depth, 1, 3);
  const half *x = halves.data(), *tokens = x + rows * depth;
  const auto x_map = tensor_map<64>(x, rows, depth), token_map = tensor_map<16>(tokens, 16, depth);
  trial(
      "product with 16 columns",
      [&] { narrow_product<<<rows / 64, 160>>>(x_map, token_map, c, depth / 64); }, rows * 16,
      [=] __device__(int i) {
        return is_near(c[i], dot(x + i / 16 * depth, tokens + i % 16 * depth, depth), 5e-3);
      });

  const int batch = trial.size(5000, 3);
  const half* y = x + batch * 4096;
  trial(
      "batch of small products", [&] { batched_products<<<batch, 128>>>(x, y, c); }, batch * 4096,
      [=] __device__(int i) {
        return is_near(c[i], dot(x + i / 64 * 64, y + i / 4096 * 4096 + i % 64, 64, 64));
      });

  const int heads = trial.size(48, 2), length = trial.size(2048, 192), all_keys = heads * length;
  const half *keys = x + all_keys * 64, *values = keys + all_keys * 64;
  const auto key_map = tensor_map<64>(keys, all_keys, 64),
             value_map = tensor_map<64>(values, all_keys, 64);
  trial(
      "attention with A in registers",
      [&] { attention<<<dim3(length / 64, heads), 128>>>(x, key_map, value_map, c); },
      all_keys * 64 / step,
      [=] __device__(int i) {
        const int query = i * step / 64, first = query / length * length;
        double sum = 0, total = 0;
        for (int key = first; key < first + length; ++key) {
          const double weight = exp(dot(x + query * 64, keys + key * 64, 64) / 8);
          sum += weight * __half2float(values[key * 64 + i * step % 64]);
          total += weight;
        }
        return is_near(c[i * step], sum / total, 3e-4);
      });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
