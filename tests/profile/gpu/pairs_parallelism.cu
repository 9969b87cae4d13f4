// Pairs of a kernel and its improved version, where the change lets more work go on at once.
#include "checked_trials.cuh"
#include "collectives.cuh"

namespace {

template <bool has_shuffles>
__global__ void squared_errors(const float* a, const float* b, float* row_sums, int columns) {
  const float error = a[thread_x()] - b[thread_x()];
  const float sum = has_shuffles ? warp_sum(error * error) : error * error;
  if (!has_shuffles || threadIdx.x % 32 == 0) atomicAdd(&row_sums[thread_x() / columns], sum);
}

__global__ void histogram(const unsigned* keys, int* bins, int count) {
  for (int i = thread_x(); i < count; i += threads_in_grid()) atomicAdd(&bins[keys[i] >> 24], 1);
}

__global__ void histogram_in_private(const unsigned* keys, int* bins, int count) {
  __shared__ int private_bins[256];
  private_bins[threadIdx.x] = 0;
  __syncthreads();  // the bins are empty
  for (int i = thread_x(); i < count; i += threads_in_grid())
    atomicAdd(&private_bins[keys[i] >> 24], 1);
  __syncthreads();  // the bins are complete
  atomicAdd(&bins[threadIdx.x], private_bins[threadIdx.x]);
}

__global__ void magnitudes(const float* real, const float* imaginary, float* out, int count) {
  for (int i = thread_x(); i < count; i += threads_in_grid())
    out[i] = sqrtf(real[i] * real[i] + imaginary[i] * imaginary[i]);
}

__global__ void blend(const float* a, const float* b, float* out) {
  out[thread_x()] = 0.25F * a[thread_x()] + 0.75F * b[thread_x()];
}

constexpr int window = 81;
constexpr float dead = 1e-5F;

// Replaces each rare dead sample by the median of the window that starts at it. That branch sets
// the number of registers for all threads, unless the launch bounds ask for more blocks.
template <int least_blocks>
__global__ void __launch_bounds__(256, least_blocks) repair(const float* in, float* out) {
  const float* samples = in + thread_x();
  float result = samples[0];
  if (result < dead) {
    float values[window];
#pragma unroll
    for (int i = 0; i < window; ++i) values[i] = samples[i];
#pragma unroll 1
    for (int candidate = 0; candidate < window; ++candidate) {
      int below = 0;
#pragma unroll
      for (const float value : values) below += value < samples[candidate];
      if (below <= window / 2) result = fmaxf(result, samples[candidate]);
    }
  }
  out[thread_x()] = result;
}

// Reverses each block's elements, in a buffer with room for `capacity`.
template <int capacity>
__global__ void reverse_runs(const float* in, float* out) {
  __shared__ float buffer[capacity];
  buffer[threadIdx.x] = in[thread_x()];
  __syncthreads();  // the run is complete
  out[thread_x()] = buffer[blockDim.x - 1 - threadIdx.x];
}

// A thread issues `batch` loads before it needs the first.
template <int batch>
__global__ void running_maxima(const float* in, float* out, int rows) {
  float largest = 0;
#pragma unroll 1
  for (int row = 0; row < rows; row += batch) {
    float values[batch];
    for (int i = 0; i < batch; ++i) values[i] = in[(row + i) * threads_in_grid() + thread_x()];
    for (int i = 0; i < batch; ++i)
      out[(row + i) * threads_in_grid() + thread_x()] = largest = fmaxf(largest, values[i]);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const float* a = trial.a;
  const float* b = trial.b;
  const unsigned* keys = trial.keys;
  float* out = trial.out;
  int* bins = as<int>(out);
  const int count = trial.size(n / 2, 1 << 18);
  const int rows = count / 4 / 4096;
  const int columns = count / 1024;

  // clang-format off
  trial.pair("squared errors", "shuffles in place of atomics",
             [=] { clear(out, rows * sizeof(float)); squared_errors<false><<<rows * 16, 256>>>(a, b, out, 4096); },
             [=] { clear(out, rows * sizeof(float)); squared_errors<true><<<rows * 16, 256>>>(a, b, out, 4096); },
             rows, [=] __device__(int row) {
               double sum = 0;
               for (int i = row * 4096; i < (row + 1) * 4096; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
               return is_near(out[row], sum);
             });
  trial.pair("histogram", "private bins",
             [=] { clear(bins, 256 * sizeof(int)); histogram<<<count / 32'768, 256>>>(keys, bins, count / 4); },
             [=] { clear(bins, 256 * sizeof(int)); histogram_in_private<<<count / 32'768, 256>>>(keys, bins, count / 4); },
             256, [=] __device__(unsigned bin) {
               int sum = 0;
               for (int i = 0; i < count / 4; ++i) sum += keys[i] >> 24 == bin;
               return bins[bin] == sum;
             });
  trial.pair("magnitudes", "more blocks",
             [=] { magnitudes<<<64, 256>>>(a, b, out, count); },
             [=] { magnitudes<<<4096, 256>>>(a, b, out, count); },
             count, [=] __device__(int i) { return is_near(out[i], hypotf(a[i], b[i])); });
  trial.pair("blend", "larger blocks",
             [=] { blend<<<count / 32, 32>>>(a, b, out); },
             [=] { blend<<<count / 256, 256>>>(a, b, out); },
             count, [=] __device__(int i) { return is_near(4 * out[i], a[i] + 3 * b[i]); });
  trial.pair("repair", "fewer registers",
             [=] { repair<1><<<count / 256, 256>>>(a, out); },
             [=] { repair<6><<<count / 256, 256>>>(a, out); },
             count, [=] __device__(int i) {
               if (a[i] >= dead) return out[i] == a[i];
               int below = 0, equal = 0;
               for (int k = i; k < i + window; ++k) {
                 below += a[k] < out[i];
                 equal += a[k] == out[i];
               }
               return below <= window / 2 && below + equal > window / 2;
             });
  trial.pair("reverse runs", "less shared memory",
             [=] { reverse_runs<12'288><<<count / 256, 256>>>(a, out); },
             [=] { reverse_runs<256><<<count / 256, 256>>>(a, out); },
             count, [=] __device__(int i) { return out[i] == a[i ^ 255]; });
  trial.pair("running maxima", "more loads in flight",
             [=] { running_maxima<1><<<columns / 128, 128>>>(a, out, 1024); },
             [=] { running_maxima<8><<<columns / 128, 128>>>(a, out, 1024); },
             count, [=] __device__(int i) { return out[i] == fmaxf(a[i], i < columns ? 0 : out[i - columns]); });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
