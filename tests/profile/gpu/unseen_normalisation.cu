// Normalisations of floats and of halves, forward and backward.
#include <cuda_fp16.h>

#include "checked_trials.cuh"
#include "collectives.cuh"

constexpr float epsilon = 1e-5F;

__global__ void layer_norm_by_threads(const float* x, const float* gain, float* y, int width) {
  x += thread_x() * width;
  y += thread_x() * width;
  float mean = 0, variance = 0;
  for (int j = 0; j < width; ++j) mean += x[j];
  mean /= width;
  for (int j = 0; j < width; ++j) variance += (x[j] - mean) * (x[j] - mean);
  const float deviation = sqrtf(variance / width + epsilon);
  for (int j = 0; j < width; ++j) y[j] = (x[j] - mean) / deviation * gain[j];
}

struct alignas(16) EightHalves {
  half2 pairs[4];
};

// A block keeps one row in registers.
__global__ void residual_rms_norm(const EightHalves* x, const EightHalves* residual,
                                  const EightHalves* gain, EightHalves* y) {
  const EightHalves left = x[thread_x()], right = residual[thread_x()];
  float2 values[4];
  float squares = 0;
  for (int j = 0; j < 4; ++j) {
    values[j] = __half22float2(__hadd2(left.pairs[j], right.pairs[j]));
    squares += values[j].x * values[j].x + values[j].y * values[j].y;
  }
  const float scale = rsqrtf(block_sum(squares) / (8 * blockDim.x) + epsilon);
  EightHalves result = gain[threadIdx.x];
  for (int j = 0; j < 4; ++j)
    result.pairs[j] =
        __hmul2(result.pairs[j], __floats2half2_rn(values[j].x * scale, values[j].y * scale));
  y[thread_x()] = result;
}

// A block takes one channel, in the layout [image][channel][pixel].
__global__ void batch_norm(const float* x, float* y, int images, int pixels) {
  __shared__ double sums[512], squares[512];
  const auto place = [=](int i) {
    return (i / pixels * gridDim.x + blockIdx.x) * pixels + i % pixels;
  };
  const int count = images * pixels, self = threadIdx.x;
  double sum = 0, square = 0;
  for (int i = self; i < count; i += blockDim.x) {
    const double value = x[place(i)];
    sum += value;
    square += value * value;
  }
  sums[self] = sum, squares[self] = square;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();  // the level below is complete
    if (self < step) sums[self] += sums[self + step], squares[self] += squares[self + step];
  }
  __syncthreads();  // the totals are there
  const float mean = sums[0] / count, scale = rsqrt(squares[0] / count - mean * mean + epsilon);
  for (int i = self; i < count; i += blockDim.x) y[place(i)] = (x[place(i)] - mean) * scale;
}

// A block takes eight channels of one image, in the layout [image][pixel][channel].
__global__ void group_norm_silu(const half2* x, half2* y, int pixels) {
  const int pairs = gridDim.x * 4;
  const int first = blockIdx.y * pixels * pairs + blockIdx.x * 4 + threadIdx.x % 4;
  float sum = 0, squares = 0;
  for (int pixel = threadIdx.x / 4; pixel < pixels; pixel += blockDim.x / 4) {
    const float2 value = __half22float2(x[first + pixel * pairs]);
    sum += value.x + value.y;
    squares += value.x * value.x + value.y * value.y;
  }
  const float mean = block_sum(sum) / (8 * pixels);
  const float scale = rsqrtf(block_sum(squares) / (8 * pixels) - mean * mean + epsilon);
  for (int pixel = threadIdx.x / 4; pixel < pixels; pixel += blockDim.x / 4) {
    const float2 value = __half22float2(x[first + pixel * pairs]);
    const float low = (value.x - mean) * scale, high = (value.y - mean) * scale;
    y[first + pixel * pairs] =
        __floats2half2_rn(low / (1 + __expf(-low)), high / (1 + __expf(-high)));
  }
}

__global__ void online_softmax_by_warps(const float* __restrict__ x, float* __restrict__ y,
                                        int width) {
  const int first = thread_x() / 32 * width, lane = threadIdx.x % 32;
  float top = -1e30F, total = 0;
  for (int j = lane; j < width; j += 32) {
    const float value = x[first + j];
    if (value > top) total *= expf(top - value), top = value;
    total += expf(value - top);
  }
  const float row_top = warp_max(top), inverse = 1 / warp_sum(total * expf(top - row_top));
  for (int j = lane; j < width; j += 32) y[first + j] = expf(x[first + j] - row_top) * inverse;
}

// A warp takes a row at a time. The gain's gradient is collected in shared memory first.
__global__ void rms_norm_backward(const float* x, const float* dy, const float* gain, float* dx,
                                  float* dgain, int rows, int width) {
  extern __shared__ float partial_sums[];
  for (int j = threadIdx.x; j < width; j += blockDim.x) partial_sums[j] = 0;
  __syncthreads();  // the sums start at zero
  for (int row = thread_x() / 32; row < rows; row += threads_in_grid() / 32) {
    const int first = row * width;
    float squares = 0, dot = 0;
    for (int j = threadIdx.x % 32; j < width; j += 32) {
      squares += x[first + j] * x[first + j];
      dot += x[first + j] * dy[first + j] * gain[j];
    }
    const float scale = rsqrtf(warp_sum(squares) / width + epsilon);
    dot = warp_sum(dot) * scale / width;
    for (int j = threadIdx.x % 32; j < width; j += 32) {
      const float normal = x[first + j] * scale, gradient = dy[first + j];
      dx[first + j] = scale * (gradient * gain[j] - normal * dot);
      atomicAdd(&partial_sums[j], gradient * normal);
    }
  }
  __syncthreads();  // every warp has added its rows
  for (int j = threadIdx.x; j < width; j += blockDim.x) atomicAdd(&dgain[j], partial_sums[j]);
}

template <typename Term>
__device__ double mean_of(int count, Term term) {
  double sum = 0;
  for (int j = 0; j < count; ++j) sum += term(j);
  return sum / count;
}

template <typename Term>
__device__ double standardised(double value, int count, Term term) {
  const double mean = mean_of(count, term);
  return (value - mean) /
         sqrt(mean_of(count, [=](int j) { return term(j) * term(j); }) - mean * mean + epsilon);
}

// Spreads the outputs that are checked over all `count` of them.
__device__ int sample(int i, int count) { return i * 1000003LL % count; }

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const float *x = trial.a, *dy = trial.b, *gain = trial.b + n / 2;
  float* y = trial.out;
  const int checks = trial.size(8192, 128), half_count = trial.size(1 << 25, 4096);
  const auto halves = random_array<half>(half_count, 2, 1),
             residuals = random_array<half>(half_count, 1, 2);
  const half *half_x = halves.data(), *residual = residuals.data();
  half* half_y = as<half>(y);

  const int rows = trial.size(16384, 128), width = trial.size(768, 40);
  trial(
      "layer norm by threads",
      [&] { layer_norm_by_threads<<<rows / 128, 128>>>(x, gain, y, width); }, checks,
      [=] __device__(int check) {
        const int i = sample(check, rows * width), first = i - i % width;
        return is_near(
            y[i], gain[i % width] * standardised(x[i], width, [=](int j) { return x[first + j]; }));
      });

  const int hidden = trial.size(4096, 512);  // the first row of `x` is also the gain
  trial(
      "residual RMS norm of halves",
      [&] {
        const auto* wide_x = reinterpret_cast<const EightHalves*>(half_x);
        residual_rms_norm<<<half_count / hidden, hidden / 8>>>(
            wide_x, reinterpret_cast<const EightHalves*>(residual), wide_x, as<EightHalves>(y));
      },
      checks,
      [=] __device__(int check) {
        const int i = sample(check, half_count), first = i - i % hidden;
        const auto sum = [=](int j) {
          return float(half_x[first + j]) + float(residual[first + j]);
        };
        const double square = mean_of(hidden, [=](int j) { return sum(j) * sum(j); });
        return is_near(float(half_y[i]),
                       sum(i % hidden) * float(half_x[i % hidden]) / sqrt(square + epsilon), 3e-3);
      });

  const int images = trial.size(48, 3), channels = trial.size(192, 4), area = trial.size(784, 196);
  trial(
      "batch norm by blocks", [&] { batch_norm<<<channels, 512>>>(x, y, images, area); }, checks,
      [=] __device__(int check) {
        const int i = sample(check, images * channels * area), channel = i / area % channels;
        return is_near(y[i], standardised(x[i], images * area, [=](int j) {
                         return x[(j / area * channels + channel) * area + j % area];
                       }));
      });

  const int batch = trial.size(16, 2), pixels = trial.size(4096, 80), depth = trial.size(256, 16);
  trial(
      "group norm of halves with SiLU",
      [&] {
        group_norm_silu<<<dim3(depth / 8, batch), 256>>>(reinterpret_cast<const half2*>(half_x),
                                                         as<half2>(y), pixels);
      },
      checks,
      [=] __device__(int check) {
        const int i = sample(check, batch * pixels * depth),
                  first = i - i % (pixels * depth) + i % depth / 8 * 8;
        const double normal = standardised(float(half_x[i]), 8 * pixels, [=](int j) {
          return float(half_x[first + j / 8 * depth + j % 8]);
        });
        return is_near(float(half_y[i]), normal / (1 + exp(-normal)), 2e-3);
      });

  const int tokens = trial.size(3072, 16), classes = trial.size(10001, 201);
  trial(
      "online softmax by warps",
      [&] { online_softmax_by_warps<<<tokens / 4, 128>>>(x, y, classes); }, checks,
      [=] __device__(int check) {
        const int i = sample(check, tokens * classes), first = i - i % classes;
        return is_near(y[i] * classes,
                       expf(x[i]) / mean_of(classes, [=](int j) { return expf(x[first + j]); }));
      });

  float* dgain = y + rows * width;
  trial(
      "RMS norm backward",
      [&] {
        clear(dgain, width * sizeof(float));
        rms_norm_backward<<<trial.size(528, 3), 256, width * sizeof(float)>>>(x, dy, gain, y, dgain,
                                                                              rows, width);
      },
      checks,
      [=] __device__(int check) {
        const int i = sample(check, rows * width), column = i % width, first = i - column;
        const auto scale_at = [=](int start) {
          return rsqrt(mean_of(width, [=](int j) { return x[start + j] * x[start + j]; }) +
                       epsilon);
        };
        if (check == 1)  // only one column, because this reads the whole of `x`
          return is_near(dgain[column] / rows, mean_of(rows, [=](int row) {
                           return dy[row * width + column] * x[row * width + column] *
                                  scale_at(row * width);
                         }));
        const double scale = scale_at(first);
        const double dot =
            mean_of(width, [=](int j) { return x[first + j] * dy[first + j] * gain[j]; });
        return is_near(y[i], scale * (dy[i] * gain[column] - x[i] * scale * scale * dot));
      });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
