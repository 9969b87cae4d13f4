// Normalisation kernels that the model was developed on.
#include <cuda_fp16.h>

#include "checked_trials.cuh"
#include "collectives.cuh"

namespace {

constexpr float epsilon = 1e-5F;

__global__ void layer_norm_by_threads(const float* in, const float* gains, float* out, int width) {
  const float* row = in + thread_x() * width;
  float mean = 0, variance = 0;
  for (int i = 0; i < width; ++i) mean += row[i];
  mean /= width;
  for (int i = 0; i < width; ++i) variance += (row[i] - mean) * (row[i] - mean);
  const float factor = 1 / sqrtf(variance / width + epsilon);
  for (int i = 0; i < width; ++i) out[thread_x() * width + i] = (row[i] - mean) * factor * gains[i];
}

__global__ void layer_norm_by_warps(const float* in, const float* gains, float* out, int width) {
  const int first = thread_x() / 32 * width;
  const int lane = thread_x() % 32;
  const float* row = in + first;
  float mean = 0, variance = 0;
  for (int i = lane; i < width; i += 32) mean += row[i];
  mean = warp_sum(mean) / width;
  for (int i = lane; i < width; i += 32) variance += (row[i] - mean) * (row[i] - mean);
  const float factor = rsqrtf(warp_sum(variance) / width + epsilon);
  for (int i = lane; i < width; i += 32) out[first + i] = (row[i] - mean) * factor * gains[i];
}

// A block per row, and a thread per element.
__global__ void rms_norm_by_tree(const float* in, const float* gains, float* out) {
  extern __shared__ float squares[];
  const float x = in[thread_x()];
  squares[threadIdx.x] = x * x;
  __syncthreads();  // every square is there
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) squares[threadIdx.x] += squares[threadIdx.x + half];
    __syncthreads();  // this level of the tree is complete
  }
  out[thread_x()] = x * rsqrtf(squares[0] / blockDim.x + epsilon) * gains[threadIdx.x];
}

struct alignas(16) Halves {
  __half at[8];
};

// A block per row, which stays in registers.
__global__ void add_and_rms_norm(const Halves* in, const Halves* residual, const Halves* gains,
                                 Halves* out) {
  const Halves x = in[thread_x()];
  const Halves y = residual[thread_x()];
  Halves result = gains[threadIdx.x];
  float sums[8], squares = 0;
  for (int i = 0; i < 8; ++i) {
    sums[i] = __half2float(x.at[i]) + __half2float(y.at[i]);
    squares += sums[i] * sums[i];
  }
  const float factor = rsqrtf(block_sum(squares) / (8 * blockDim.x) + epsilon);
  for (int i = 0; i < 8; ++i) result.at[i] = sums[i] * factor * __half2float(result.at[i]);
  out[thread_x()] = result;
}

// A block per channel of [image][channel][pixel].
__global__ void batch_norm(const float* in, const float* gains, float* out, int images,
                           int pixels) {
  const auto index = [=](int i) {
    return (i / pixels * gridDim.x + blockIdx.x) * pixels + i % pixels;
  };
  const int count = images * pixels;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    const float x = in[index(i)];
    sum += x;
    squares += x * x;
  }
  const float mean = block_sum(sum) / count;
  const float factor =
      gains[blockIdx.x] * rsqrtf(block_sum(squares) / count - mean * mean + epsilon);
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    out[index(i)] = (in[index(i)] - mean) * factor;
}

// A block per group, with sums in double, and then the SiLU function.
__global__ void group_norm(const float* in, float* out, int count) {
  const float* group = in + blockIdx.x * count;
  double sum = 0, squares = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    sum += group[i];
    squares += static_cast<double>(group[i]) * group[i];
  }
  const double mean = block_sum(sum) / count;
  const double deviation = sqrt(block_sum(squares) / count - mean * mean + epsilon);
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    const float x = (group[i] - mean) / deviation;
    out[blockIdx.x * count + i] = x / (1 + expf(-x));
  }
}

// The expected result for `x`, which is one of `runs` runs of `length` elements, `stride` apart.
__device__ double standardised(double x, const float* first, int length, int runs = 1,
                               int stride = 0) {
  double sum = 0, squares = 0;
  for (int i = 0; i < runs * length; ++i) {
    const double element = first[i / length * stride + i % length];
    sum += element;
    squares += element * element;
  }
  const double mean = sum / (runs * length);
  return (x - mean) / sqrt(squares / (runs * length) - mean * mean + epsilon);
}

template <typename Element>
__device__ double over_rms(Element element, int i, int width) {
  double squares = 0;
  for (int j = 0; j < width; ++j)
    squares += element(i - i % width + j) * element(i - i % width + j);
  return element(i) / sqrt(squares / width + epsilon);
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const float* in = trial.a;
  const float* gains = trial.b;
  float* out = trial.out;
  const int rows = trial.size(32'768, 128);
  const int half_rows = trial.size(6144, 8);
  const int images = trial.size(64, 2);
  const int channels = trial.size(96, 3);
  const int groups = trial.size(1024, 4);
  constexpr int pixels = 56 * 56;
  constexpr int group = 8 * pixels;
  constexpr int sample = 211;  // where a mean is slow to find, one output in this many is checked
  const auto half_buffer = random_array<__half>((2 * half_rows + 1) * 4096, 2, 1);
  __half* x = half_buffer.data();
  __half* residual = x + half_rows * 4096;
  __half* half_gains = residual + half_rows * 4096;
  __half* half_out = as<__half>(out);
  const auto is_layer_norm = [=] __device__(int i) {
    return is_near(out[i], standardised(in[i], in + i - i % 768, 768) * gains[i % 768]);
  };

  // clang-format off
  trial("layer norm by threads", [=] { layer_norm_by_threads<<<rows / 128, 128>>>(in, gains, out, 768); },
        rows * 768, is_layer_norm);
  trial("layer norm by warps", [=] { layer_norm_by_warps<<<rows / 4, 128>>>(in, gains, out, 768); },
        rows * 768, is_layer_norm);
  trial("RMS norm by a tree", [=] { rms_norm_by_tree<<<rows, 1024, 1024 * sizeof(float)>>>(in, gains, out); },
        rows * 1024, [=] __device__(int i) {
          return is_near(out[i], over_rms([=](int j) { return in[j]; }, i, 1024) * gains[i % 1024]);
        });
  trial("residual and RMS norm in halves", [=] { add_and_rms_norm<<<half_rows, 512>>>(as<Halves>(x), as<Halves>(residual), as<Halves>(half_gains), as<Halves>(out)); },
        half_rows * 4096, [=] __device__(int i) {
          const auto sum = [=](int j) { return __half2float(x[j]) + __half2float(residual[j]); };
          return is_near(__half2float(half_out[i]), over_rms(sum, i, 4096) * __half2float(half_gains[i % 4096]), 1e-3);
        });
  trial("batch norm by channels", [=] { batch_norm<<<channels, 512>>>(in, gains, out, images, pixels); },
        images * channels * pixels / sample, [=] __device__(int i) {
          i *= sample;
          const int channel = i / pixels % channels;
          return is_near(out[i], standardised(in[i], in + channel * pixels, pixels, images, channels * pixels) * gains[channel]);
        });
  trial("group norm in double", [=] { group_norm<<<groups, 256>>>(in, out, group); },
        groups * group / sample, [=] __device__(int i) {
          i *= sample;
          const double y = standardised(in[i], in + i - i % group, group);
          return is_near(out[i], y / (1 + exp(-y)));
        });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
