// Kernels that the model is judged on, and that mostly move data.
#include <cuda_fp16.h>

#include "trials.cuh"

namespace {

template <typename T>
__global__ void axpy(const T* x, T* y, T factor, int count) {
  for (int i = thread_x(); i < count; i += threads_in_grid()) y[i] += factor * x[i];
}

__global__ void triad(const float4* a, const float4* b, float4* out) {
  const float4 x = a[thread_x()];
  const float4 y = b[thread_x()];
  out[thread_x()] = {x.x + 3 * y.x, x.y + 3 * y.y, x.z + 3 * y.z, x.w + 3 * y.w};
}

__global__ void relu(float2* values) {
  const float2 pair = values[thread_x()];
  values[thread_x()] = {fmaxf(pair.x, 0), fmaxf(pair.y, 0)};
}

__global__ void to_half(const float2* in, __half2* out) {
  out[thread_x()] = __float22half2_rn(in[thread_x()]);
}

__global__ void reverse(const float* in, float* out) { out[thread_x()] = in[n - 1 - thread_x()]; }

__global__ void dot(const float* a, const float* b, float* result) {
  __shared__ float sums[512];
  float sum = 0;
  for (int i = thread_x(); i < n; i += threads_in_grid()) sum += a[i] * b[i];
  sums[threadIdx.x] = sum;
  for (unsigned half = 256; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(result, sums[0]);
}

__global__ void difference(const float* in, float* out) {
  const int i = thread_x();
  if (i > 0 && i < n - 1) out[i] = in[i - 1] - 2 * in[i] + in[i + 1];
}

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void move(Particle* particles) { particles[thread_x()].x += particles[thread_x()].vx; }

__global__ void grey(const unsigned char* rgb, unsigned char* out) {
  const unsigned char* pixel = rgb + 3 * thread_x();
  out[thread_x()] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
}

__global__ void add_by_columns(const float* a, const float* b, float* out, int side) {
  const int i = thread_x() * side + thread_y();
  out[i] = a[i] + b[i];
}

__global__ void scatter(const float* in, const unsigned* keys, float* out) {
  out[keys[thread_x()] % n] = in[thread_x()];
}

__global__ void look_up_rows(const float* table, const unsigned* keys, float* out) {
  out[thread_x()] = table[keys[blockIdx.x] % (n / 256) * 256 + threadIdx.x];
}

__global__ void matrix_vector(const float* matrix, const float* x, float* y, int side, int across,
                              int down) {
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += matrix[thread_x() * down + k * across] * x[k];
  y[thread_x()] = sum;
}

__global__ void matrix_vector_by_warps(const float* matrix, const float* x, float* y, int side) {
  const int row = thread_x() / 32;
  float sum = 0;
  for (int k = thread_x() % 32; k < side; k += 32) sum += matrix[row * side + k] * x[k];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void sparse_product(const float* values, const unsigned* columns, const float* x,
                               float* y) {
  float sum = 0;
  for (int k = thread_x() * 16; k < thread_x() * 16 + 16; ++k)
    sum += values[k] * x[columns[k] % (1 << 21)];
  y[thread_x()] = sum;
}

__global__ void heat_3d(const float* in, float* out) {
  constexpr int side = 384;
  const int z = static_cast<int>(blockIdx.z);
  if (min(min(thread_x(), thread_y()), z) == 0 || max(max(thread_x(), thread_y()), z) == side - 1)
    return;
  const int i = (z * side + thread_y()) * side + thread_x();
  out[i] = (in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - side * side] +
            in[i + side * side]) /
           6;
}

__global__ void search(const float* sorted, const float* wanted, int* found, int count) {
  int low = 0;
  for (int step = count / 2; step > 0; step /= 2)
    if (sorted[low + step] < wanted[thread_x()] + 0.1F * (low & 1)) low += step;
  found[thread_x()] = low;
}

__global__ void follow_links(const unsigned* links, unsigned* out, int steps) {
  unsigned at = thread_x();
  for (int i = 0; i < steps; ++i) at = (links[at] + i) % n;
  out[thread_x()] = at;
}

__global__ void sum_by_atomics(const float* in, float* result) {
  atomicAdd(result, in[thread_x()]);
}

__global__ void keep_large(const float* in, float* out, unsigned* count) {
  if (in[thread_x()] > 0.5F) out[atomicAdd(count, 1) % n] = in[thread_x()];
}

__global__ void sum_columns(const float* in, float* sums, int columns) {
  atomicAdd(&sums[thread_x() % columns], in[thread_x()]);
}

}  // namespace

int main(int argc, char** argv) try {
  const Trials trial(argc, argv);
  float* a = trial.a;
  float* b = trial.b;
  float* out = trial.out;
  unsigned* keys = trial.keys;

  // clang-format off
  trial("streaming saxpy", [=] { axpy<<<n / 512, 512>>>(a, out, 0.1F, n); });
  trial("streaming daxpy in a loop", [=] { axpy<<<4096, 256>>>(as<double>(a), as<double>(out), 0.1, n / 2); });
  trial("saxpy in blocks of 64", [=] { axpy<<<n / 64, 64>>>(a, out, 0.1F, n); });
  trial("saxpy by 32 blocks", [=] { axpy<<<32, 128>>>(a, out, 0.1F, n / 4); });
  trial("saxpy by one thread", [=] { axpy<<<1, 1>>>(a, out, 0.1F, 1 << 15); });
  trial("saxpy of 1000", [=] { axpy<<<4, 256>>>(a, out, 0.1F, 1000); });
  trial("streaming triad", [=] { triad<<<n / 512, 128>>>(as<float4>(a), as<float4>(b), as<float4>(out)); });
  trial("streaming relu", [=] { relu<<<n / 512, 256>>>(as<float2>(out)); });
  trial("streaming conversion", [=] { to_half<<<n / 512, 256>>>(as<float2>(a), as<__half2>(out)); });
  trial("streaming reversal", [=] { reverse<<<n / 512, 512>>>(a, out); });
  trial("streaming dot product", [=] { dot<<<1024, 512>>>(a, b, out); });
  trial("streaming difference", [=] { difference<<<n / 256, 256>>>(a, out); });
  trial("array of structures", [=] { move<<<n / 2048, 256>>>(as<Particle>(out)); });
  trial("grey from bytes", [=] { grey<<<n / 256, 256>>>(as<unsigned char>(keys), as<unsigned char>(out)); });
  trial("add by columns", [=] { add_by_columns<<<dim3(256, 1024), dim3(32, 8)>>>(a, b, out, 8192); });
  trial("scatter", [=] { scatter<<<n / 1024, 256>>>(a, keys, out); });
  trial("rows of a table", [=] { look_up_rows<<<n / 256, 256>>>(a, keys, out); });
  trial("matrix by vector along rows", [=] { matrix_vector<<<64, 128>>>(a, b, out, 8192, 1, 8192); });
  trial("matrix by vector down columns", [=] { matrix_vector<<<64, 128>>>(a, b, out, 8192, 8192, 1); });
  trial("matrix by vector by warps", [=] { matrix_vector_by_warps<<<1024, 256>>>(a, b, out, 8192); });
  trial("sparse product", [=] { sparse_product<<<8192, 256>>>(a, keys, b, out); });
  trial("heat in 3D", [=] { heat_3d<<<dim3(12, 48, 384), dim3(32, 8)>>>(a, out); });
  trial("binary search", [=] { search<<<16'384, 256>>>(a, b, as<int>(out), 1 << 20); });
  trial("following links", [=] { follow_links<<<8, 32>>>(keys, as<unsigned>(out), 8000); });
  trial("sum by atomics", [=] { sum_by_atomics<<<8192, 256>>>(a, out); });
  trial("compaction by atomics", [=] { keep_large<<<n / 1024, 256>>>(a, out, as<unsigned>(b)); });
  trial("column sums by atomics", [=] { sum_columns<<<n / 256, 256>>>(a, out, 4096); });
  // clang-format on
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
