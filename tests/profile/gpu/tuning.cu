// The kernels that the model was developed on. Its accuracy is judged on others: see README.md.
#include <mma.h>

#include "trials.cuh"

namespace {

__global__ void add(const float* a, const float* b, float* out, int count) {
  const int i = thread_x();
  if (i < count) out[i] = a[i] + b[i];
}

template <typename T>
__global__ void copy(const T* in, T* out, int count) {
  for (int i = thread_x(); i < count; i += threads_in_grid()) out[i] = in[i];
}

__global__ void fill(float* out) { out[thread_x()] = 1; }

__global__ void read_strided(const float* in, float* out, int stride) {
  out[thread_x()] = in[thread_x() * stride];
}

__global__ void write_strided(float* out, int stride) { out[thread_x() * stride] = 1; }

__global__ void gather(const float* in, const unsigned* keys, float* out, unsigned mask) {
  out[thread_x()] = in[keys[thread_x()] & mask];
}

__global__ void sum_chunks(const float* in, float* out, int each) {
  float sum = 0;
  for (int k = 0; k < each; ++k) sum += in[thread_x() * each + k];
  out[thread_x()] = sum;
}

__global__ void transpose(const float* in, float* out, int side) {
  out[thread_x() * side + thread_y()] = in[thread_y() * side + thread_x()];
}

template <int pitch>
__global__ void transpose_tiles(const float* in, float* out, int side) {
  __shared__ float tile[32][pitch];
  for (unsigned y = threadIdx.y; y < 32; y += 8)
    tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * side + thread_x()];
  __syncthreads();
  for (unsigned y = threadIdx.y; y < 32; y += 8)
    out[(blockIdx.x * 32 + y) * side + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][y];
}

template <bool by_remainder>
__global__ void tree(const float* in, float* out) {
  __shared__ float sums[256];
  const unsigned t = threadIdx.x;
  sums[t] = in[thread_x()];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned half = blockDim.x / 2 / step;
    if (by_remainder ? t % (2 * step) == 0 : t < half)
      sums[t] += sums[t + (by_remainder ? step : half)];
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void sum_by_shuffles(const float* in, float* out, int count) {
  float sum = 0;
  for (int i = thread_x(); i < count; i += threads_in_grid()) sum += in[i];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

__global__ void count_in_global(const unsigned* keys, unsigned* bins, unsigned mask) {
  atomicAdd(&bins[keys[thread_x()] & mask], 1);
}

template <typename T>
__global__ void count_in_shared(const unsigned* keys, T* bins, unsigned mask) {
  __shared__ T own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_x(); i < n; i += threads_in_grid()) atomicAdd(&own[keys[i] & mask], T{1});
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void product(const float* a, const float* b, float* c, int side) {
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[thread_y() * side + k] * b[k * side + thread_x()];
  c[thread_y() * side + thread_x()] = sum;
}

template <int each>
__global__ void product_of_tiles(const float* a, const float* b, float* c, int side) {
  constexpr int tile = 16 * each;
  __shared__ float left[16][tile];
  __shared__ float right[16][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  float sums[each][each] = {};
  for (int start = 0; start < side; start += 16) {
    for (int i = 0; i < tile; i += 16) {
      left[y][i + x] = a[(start + y) * side + blockIdx.y * tile + i + x];
      right[y][i + x] = b[(start + y) * side + blockIdx.x * tile + i + x];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < each; ++i)
        for (int j = 0; j < each; ++j) sums[i][j] += left[k][y * each + i] * right[k][x * each + j];
    }
    __syncthreads();
  }
  for (int i = 0; i < each; ++i)
    for (int j = 0; j < each; ++j)
      c[(thread_y() * each + i) * side + thread_x() * each + j] = sums[i][j];
}

__global__ void product_on_tensor_cores(const __half* a, const __half* b, float* c, int side) {
  using namespace nvcuda::wmma;
  const int row = thread_y() * 16;
  const int column = thread_x() / 32 * 16;
  fragment<matrix_a, 16, 16, 16, __half, row_major> left;
  fragment<matrix_b, 16, 16, 16, __half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  for (int k = 0; k < side; k += 16) {
    load_matrix_sync(left, a + row * side + k, side);
    load_matrix_sync(right, b + k * side + column, side);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c + row * side + column, sums, side, mem_row_major);
}

__global__ void blur(const float* in, float* out, int side, int radius) {
  float sum = 0;
  for (int y = thread_y() - radius; y <= thread_y() + radius; ++y)
    for (int x = thread_x() - radius; x <= thread_x() + radius; ++x)
      sum += in[min(max(y, 0), side - 1) * side + min(max(x, 0), side - 1)];
  out[thread_y() * side + thread_x()] = sum;
}

template <typename T, typename Step>
__global__ void iterate(T* values, int rounds, Step step) {
  T value = values[thread_x()];
  for (int i = 0; i < rounds; ++i) value = step(value, i);
  values[thread_x()] = value;
}

template <typename T, typename Step>
auto iteration(void* values, int blocks, int rounds, Step step) {
  return [=] { iterate<<<blocks, 256>>>(as<T>(values), rounds, step); };
}

__global__ void index_locally(const unsigned* keys, float* out) {
  float counts[64] = {};
  unsigned key = keys[thread_x()];
  for (int i = 0; i < 64; ++i, key = key * 5 + 1) counts[key >> 26] += 1;
  out[thread_x()] = counts[key % 64];
}

}  // namespace

int main(int argc, char** argv) try {
  const Trials trial(argc, argv);
  float* a = trial.a;
  float* b = trial.b;
  float* out = trial.out;
  unsigned* keys = trial.keys;
  const dim3 wide(32, 8);
  const dim3 square(16, 16);

  // clang-format off
  trial("streaming add", [=] { add<<<n / 256, 256>>>(a, b, out, n); });
  trial("streaming add in blocks of 1024", [=] { add<<<n / 1024, 1024>>>(a, b, out, n); });
  trial("add in blocks of 32", [=] { add<<<n / 32, 32>>>(a, b, out, n); });
  trial("add in L2", [=] { add<<<4096, 256>>>(a, b, out, 1 << 20); });
  trial("streaming copy", [=] { copy<<<n / 256, 256>>>(a, out, n); });
  trial("streaming copy in a loop", [=] { copy<<<1056, 256>>>(a, out, n); });
  trial("streaming copy of packs", [=] { copy<<<n / 1024, 256>>>(as<float4>(a), as<float4>(out), n / 4); });
  trial("copy of bytes", [=] { copy<<<2048, 256>>>(as<char>(a), as<char>(out), n); });
  trial("copy by 132 blocks", [=] { copy<<<132, 256>>>(a, out, n); });
  trial("copy by 4 blocks", [=] { copy<<<4, 1024>>>(a, out, n / 4); });
  trial("streaming fill", [=] { fill<<<n / 256, 256>>>(out); });
  trial("read with stride 4", [=] { read_strided<<<n / 1024, 256>>>(a, out, 4); });
  trial("read with stride 32", [=] { read_strided<<<n / 8192, 256>>>(a, out, 32); });
  trial("write with stride 2", [=] { write_strided<<<n / 512, 256>>>(out, 2); });
  trial("write with stride 16", [=] { write_strided<<<n / 4096, 256>>>(out, 16); });
  trial("gather", [=] { gather<<<n / 1024, 256>>>(a, keys, out, n - 1); });
  trial("gather from L2", [=] { gather<<<n / 1024, 256>>>(a, keys, out, (1 << 20) - 1); });
  trial("a chunk for each thread", [=] { sum_chunks<<<1024, 256>>>(a, out, 256); });
  trial("transpose", [=] { transpose<<<dim3(256, 1024), wide>>>(a, out, 8192); });
  trial("transpose with conflicts", [=] { transpose_tiles<32><<<dim3(256, 256), wide>>>(a, out, 8192); });
  trial("transpose with padding", [=] { transpose_tiles<33><<<dim3(256, 256), wide>>>(a, out, 8192); });
  trial("tree by remainder", [=] { tree<true><<<n / 256, 256>>>(a, out); });
  trial("tree", [=] { tree<false><<<n / 256, 256>>>(a, out); });
  trial("streaming sum", [=] { sum_by_shuffles<<<1056, 256>>>(a, out, n); });
  trial("an atomic for each warp", [=] { sum_by_shuffles<<<n / 1024, 256>>>(a, out, n / 4); });
  trial("256 bins in global", [=] { count_in_global<<<n / 1024, 256>>>(keys, as<unsigned>(out), 255); });
  trial("2^20 bins in global", [=] { count_in_global<<<n / 1024, 256>>>(keys, as<unsigned>(out), (1 << 20) - 1); });
  trial("256 bins in shared", [=] { count_in_shared<<<1056, 256>>>(keys, as<unsigned>(out), 255); });
  trial("1 bin in shared", [=] { count_in_shared<<<1056, 256>>>(keys, as<unsigned>(out), 0); });
  trial("256 float bins in shared", [=] { count_in_shared<<<1056, 256>>>(keys, out, 255); });
  trial("4 float bins in shared", [=] { count_in_shared<<<1056, 256>>>(keys, out, 3); });
  trial("product", [=] { product<<<dim3(64, 256), wide>>>(a, b, out, 2048); });
  trial("product of tiles", [=] { product_of_tiles<1><<<dim3(128, 128), square>>>(a, b, out, 2048); });
  trial("product of 4 by 4", [=] { product_of_tiles<4><<<dim3(64, 64), square>>>(a, b, out, 4096); });
  trial("product of 8 by 8", [=] { product_of_tiles<8><<<dim3(32, 32), square>>>(a, b, out, 4096); });
  trial("product on tensor cores", [=] { product_on_tensor_cores<<<dim3(64, 64), dim3(128, 4)>>>(as<__half>(a), as<__half>(b), out, 4096); });
  trial("blur 3 by 3", [=] { blur<<<dim3(256, 1024), wide>>>(a, out, 8192, 1); });
  trial("blur 9 by 9", [=] { blur<<<dim3(128, 512), wide>>>(a, out, 4096, 4); });
  trial("multiply-add", iteration<float>(b, 8192, 4096, [] __device__(float x, int) { return x * 0.5F + 0.3F; }));
  trial("multiply-add by 8 blocks", iteration<float>(b, 8, 65'536, [] __device__(float x, int) { return x * 0.5F + 0.3F; }));
  trial("double", iteration<float>(b, 8192, 512, [] __device__(float x, int) { return static_cast<float>(x * 0.51 + 0.3); }));
  trial("sine", iteration<float>(b, 8192, 256, [] __device__(float x, int) { return sinf(x) + 0.5F; }));
  trial("fast sine", iteration<float>(b, 8192, 1024, [] __device__(float x, int) { return __sinf(x) + 0.5F; }));
  trial("division", iteration<float>(b, 8192, 256, [] __device__(float x, int) { return 1.5F / (x + 1); }));
  trial("remainder", iteration<unsigned>(out, 8192, 256, [] __device__(unsigned x, int i) { return x + x % (i + 3); }));
  trial("bits", iteration<unsigned>(out, 8192, 1024, [] __device__(unsigned x, int i) { return (x ^ x >> 7) + (x << 3 | i); }));
  trial("local array", [=] { index_locally<<<8192, 256>>>(keys, out); });
  // clang-format on
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
