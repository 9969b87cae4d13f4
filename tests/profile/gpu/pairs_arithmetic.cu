// Pairs of a kernel and its improved version, where the change saves instructions.
#include "checked_trials.cuh"

namespace {

// Element `i` is of one of four kinds, each with its own rule.
__device__ float evolve(float x, int i) {
  constexpr int steps = 128;
  if (i % 4 == 0)
    for (int t = 0; t < steps; ++t) x = x * 0.99F + 0.005F;
  else if (i % 4 == 1)
    for (int t = 0; t < steps; ++t) x = x - 0.01F * x * x;
  else if (i % 4 == 2)
    for (int t = 0; t < steps; ++t) x = x + 0.01F * x * (1 - x);
  else
    for (int t = 0; t < steps; ++t) x = fabsf(x - 0.003F);
  return x;
}

// When grouped, each of a block's four warps takes the elements of one kind.
template <bool is_grouped>
__global__ void evolve_all(const float* in, float* out) {
  const int i =
      is_grouped ? blockIdx.x * 128 + threadIdx.x % 32 * 4 + threadIdx.x / 32 : thread_x();
  out[i] = evolve(in[i], i);
}

// When grouped, the threads that add are the first ones, and not every second, fourth and so on.
template <bool is_grouped>
__global__ void block_sums(const float* in, float* out) {
  __shared__ float sums[256];
  const unsigned i = threadIdx.x;
  sums[i] = in[thread_x()];
  for (unsigned step = 1, half = blockDim.x / 2; half > 0; step *= 2, half /= 2) {
    __syncthreads();  // the last level of the tree is complete
    if (is_grouped && i < half) sums[i] += sums[i + half];
    if (!is_grouped && i % (2 * step) == 0) sums[i] += sums[i + step];
  }
  if (i == 0) out[blockIdx.x] = sums[0];
}

// With constants of type double, each step converts to double and back.
template <typename Constant>
__device__ float spring(float position) {
  constexpr Constant step = 0.01, damping = 0.999;
  float velocity = 0;
  for (int t = 0; t < 64; ++t) {
    velocity = velocity * damping - position * step;
    position = position + velocity * step;
  }
  return position;
}

template <typename Constant>
__global__ void springs(const float* in, float* out) {
  out[thread_x()] = spring<Constant>(in[thread_x()]);
}

template <bool is_fast>
__device__ float harmonics(float phase) {
  float sum = 0;
  for (int k = 1; k <= 32; ++k) sum += is_fast ? __sinf(k * phase) : sinf(k * phase);
  return sum;
}

template <bool is_fast>
__global__ void synthesise(const float* phases, float* out) {
  out[thread_x()] = harmonics<is_fast>(phases[thread_x()]);
}

__device__ unsigned digit_sum(unsigned number, unsigned base) {
  unsigned sum = 0;
  for (; number > 0; number /= base) sum += number % base;
  return sum;
}

__global__ void digit_sums(const unsigned* in, unsigned* out, unsigned base) {
  out[thread_x()] = digit_sum(in[thread_x()], base);
}

template <unsigned base>
__global__ void digit_sums_in_base(const unsigned* in, unsigned* out) {
  out[thread_x()] = digit_sum(in[thread_x()], base);
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const float* a = trial.a;
  const unsigned* keys = trial.keys;
  float* out = trial.out;
  unsigned* sums = as<unsigned>(out);
  const int count = trial.size(n / 4, 1 << 14);

  // clang-format off
  trial.pair("four rules", "less divergence",
             [=] { evolve_all<false><<<count / 128, 128>>>(a, out); },
             [=] { evolve_all<true><<<count / 128, 128>>>(a, out); },
             count, [=] __device__(int i) { return is_near(out[i], evolve(a[i], i)); });
  trial.pair("block sums", "less divergence",
             [=] { block_sums<false><<<count / 256, 256>>>(a, out); },
             [=] { block_sums<true><<<count / 256, 256>>>(a, out); },
             count / 256, [=] __device__(int block) {
               double sum = 0;
               for (int i = 0; i < 256; ++i) sum += a[block * 256 + i];
               return is_near(out[block], sum);
             });
  trial.pair("springs", "float in place of double",
             [=] { springs<double><<<count / 256, 256>>>(a, out); },
             [=] { springs<float><<<count / 256, 256>>>(a, out); },
             count, [=] __device__(int i) { return is_near(out[i], spring<double>(a[i])); });
  trial.pair("harmonics", "fast intrinsics",
             [=] { synthesise<false><<<count / 256, 256>>>(a, out); },
             [=] { synthesise<true><<<count / 256, 256>>>(a, out); },
             count, [=] __device__(int i) { return is_near(out[i], harmonics<false>(a[i]), 1e-3); });
  trial.pair("digit sums", "division by a constant",
             [=] { digit_sums<<<count / 256, 256>>>(keys, sums, 3); },
             [=] { digit_sums_in_base<3><<<count / 256, 256>>>(keys, sums); },
             count, [=] __device__(int i) { return sums[i] == digit_sum(keys[i], 3); });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
