// Kernels that the model is judged on, and that mostly compute or work in shared memory.
#include <curand_kernel.h>

#include "trials.cuh"

namespace {

__global__ void mandelbrot(int* out, int side) {
  const float real = 3.0F * thread_x() / side - 2;
  const float imaginary = 3.0F * thread_y() / side - 1.5F;
  float x = 0;
  float y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  out[thread_y() * side + thread_x()] = steps;
}

__global__ void attract(const float4* bodies, float4* forces, int count) {
  __shared__ float4 tile[256];
  const float4 own = bodies[thread_x()];
  float4 force = {};
  for (int start = 0; start < count; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (const float4& other : tile) {
      const float3 d = {other.x - own.x, other.y - own.y, other.z - own.z};
      const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 1e-3F);
      const float pull = other.w * inverse * inverse * inverse;
      force = {force.x + pull * d.x, force.y + pull * d.y, force.z + pull * d.z, 0};
    }
    __syncthreads();
  }
  forces[thread_x()] = force;
}

template <typename T>
__global__ void price_options(const float* prices, const float* years, float* out) {
  const T price = 50 + 50 * prices[thread_x()];
  const T time = T(0.25) + years[thread_x()];
  const T spread = T(0.3) * sqrt(time);
  const T d = (log(price / 70) + T(0.065) * time) / spread;
  out[thread_x()] = price * normcdf(d) - 70 * exp(T(-0.02) * time) * normcdf(d - spread);
}

__global__ void integrate(double* out, int steps) {
  double sum = 0;
  for (int i = thread_x(); i < steps; i += threads_in_grid()) {
    const double x = (i + 0.5) / steps;
    sum += 4 / (1 + x * x);
  }
  out[thread_x()] = sum;
}

__global__ void collatz(int* out) {
  int steps = 0;
  for (unsigned long long x = thread_x() + 1; x != 1; ++steps) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  out[thread_x()] = steps;
}

__global__ void common_divisor(const unsigned* keys, unsigned* out) {
  unsigned x = keys[thread_x()];
  for (unsigned y = thread_x() + 1; y != 0;) {
    const unsigned rest = x % y;
    x = y;
    y = rest;
  }
  out[thread_x()] = x;
}

__global__ void random_normals(float* out, int draws) {
  curandStatePhilox4_32_10_t state;
  curand_init(1, thread_x(), 0, &state);
  float sum = 0;
  for (int i = 0; i < draws; ++i) sum += curand_normal4(&state).x;
  out[thread_x()] = sum;
}

__global__ void branch_by_lane(float* values, unsigned ways) {
  float x = values[thread_x()];
  for (unsigned way = 0; way < ways; ++way) {
    if (threadIdx.x % ways != way) continue;
    for (int i = 0; i < 200; ++i) x = x * (0.3F + 0.01F * way) + 0.1F * x * x;
  }
  values[thread_x()] = x;
}

__global__ void softmax(const float* in, float* out, int columns) {
  const int first = thread_x() / 32 * columns + thread_x() % 32;
  float sum = 0;
  for (int k = 0; k < columns; k += 32) sum += expf(in[first + k]);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  for (int k = 0; k < columns; k += 32) out[first + k] = expf(in[first + k]) / sum;
}

__global__ void scan_in_block(const float* in, float* out) {
  __shared__ float values[1024];
  values[threadIdx.x] = in[thread_x()];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const float earlier = threadIdx.x >= step ? values[threadIdx.x - step] : 0;
    __syncthreads();
    values[threadIdx.x] += earlier;
  }
  out[thread_x()] = values[threadIdx.x];
}

__global__ void bitonic_sort(const float* in, float* out) {
  __shared__ float values[512];
  const unsigned t = threadIdx.x;
  values[t] = in[thread_x()];
  for (unsigned size = 2; size <= 512; size *= 2) {
    for (unsigned step = size / 2; step > 0; step /= 2) {
      __syncthreads();
      const float own = values[t];
      if ((t ^ step) < t || (own > values[t ^ step]) != ((t & size) == 0)) continue;
      values[t] = values[t ^ step];
      values[t ^ step] = own;
    }
  }
  __syncthreads();
  out[thread_x()] = values[t];
}

__constant__ float taps[65];

__global__ void filter(const float* in, float* out) {
  __shared__ float window[256 + 64];
  for (unsigned i = threadIdx.x; i < 256 + 64; i += 256) window[i] = in[blockIdx.x * 256 + i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 65; ++k) sum += taps[k] * window[threadIdx.x + k];
  out[thread_x()] = sum;
}

template <int pitch>
__global__ void distances(const float* points, float* out, int count, int dimensions) {
  __shared__ float left[32][pitch];
  __shared__ float right[32][pitch];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < dimensions; start += 32) {
    left[y][x] = points[thread_y() * dimensions + start + x];
    right[y][x] = points[(blockIdx.x * 32 + y) * dimensions + start + x];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += fabsf(left[y][k] - right[x][k]);
    __syncthreads();
  }
  out[thread_y() * count + thread_x()] = sum;
}

__global__ void product_by_rows(const float* a, const float* b, float* c, int side) {
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[thread_x() * side + k] * b[k * side + thread_y()];
  c[thread_x() * side + thread_y()] = sum;
}

__global__ void nearest_centre(const float2* points, const float2* centres, int* out, int count) {
  const float2 point = points[thread_x()];
  float least = 1e9F;
  int nearest = 0;
  for (int k = 0; k < count; ++k) {
    const float distance = hypotf(point.x - centres[k].x, point.y - centres[k].y);
    if (distance < least) least = distance, nearest = k;
  }
  out[thread_x()] = nearest;
}

__global__ void hamming(const unsigned* keys, int* out, int count) {
  const unsigned own = keys[thread_x()];
  int least = 32;
  for (int k = 0; k < count; ++k) least = min(least, __popc(own ^ keys[n - 1 - k]));
  out[thread_x()] = least;
}

}  // namespace

int main(int argc, char** argv) try {
  const Trials trial(argc, argv);
  float* a = trial.a;
  float* b = trial.b;
  float* out = trial.out;
  unsigned* keys = trial.keys;
  const dim3 large(32, 32);

  // clang-format off
  trial("Mandelbrot set", [=] { mandelbrot<<<dim3(256, 256), dim3(16, 16)>>>(as<int>(out), 4096); });
  trial("65536 bodies", [=] { attract<<<256, 256>>>(as<float4>(a), as<float4>(out), 65'536); });
  trial("4096 bodies", [=] { attract<<<16, 256>>>(as<float4>(a), as<float4>(out), 4096); });
  trial("options in float", [=] { price_options<float><<<n / 256, 256>>>(a, b, out); });
  trial("options in double", [=] { price_options<double><<<n / 1024, 256>>>(a, b, out); });
  trial("integral in double", [=] { integrate<<<2048, 256>>>(as<double>(out), 1 << 29); });
  trial("integral by one block", [=] { integrate<<<1, 64>>>(as<double>(out), 1 << 20); });
  trial("Collatz", [=] { collatz<<<16'384, 256>>>(as<int>(out)); });
  trial("Euclid", [=] { common_divisor<<<65'536, 256>>>(keys, as<unsigned>(out)); });
  trial("normal draws", [=] { random_normals<<<4096, 256>>>(out, 128); });
  trial("one branch", [=] { branch_by_lane<<<16'384, 256>>>(b, 1); });
  trial("eight branches", [=] { branch_by_lane<<<16'384, 256>>>(b, 8); });
  trial("softmax", [=] { softmax<<<8192, 256>>>(a, out, 1024); });
  trial("scan in blocks", [=] { scan_in_block<<<n / 1024, 1024>>>(a, out); });
  trial("bitonic sort", [=] { bitonic_sort<<<32'768, 512>>>(a, out); });
  trial("filter of 65 taps", [=] { filter<<<n / 512, 256>>>(a, out); });
  trial("distances with conflicts", [=] { distances<32><<<dim3(64, 64), large>>>(a, out, 2048, 512); });
  trial("distances with padding", [=] { distances<33><<<dim3(64, 64), large>>>(a, out, 2048, 512); });
  trial("product with lanes down rows", [=] { product_by_rows<<<dim3(32, 32), large>>>(a, b, out, 1024); });
  trial("nearest centre", [=] { nearest_centre<<<16'384, 256>>>(as<float2>(a), as<float2>(a) + 99, as<int>(out), 64); });
  trial("Hamming distance", [=] { hamming<<<2048, 256>>>(keys, as<int>(out), 2048); });
  // clang-format on
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
